codec_sources += files(
  'bounded.c',
  'levels.c',
  'mixer.c',
  'padding.c',
  'predictor.c',
  'residual.c',
  'section.c',
  'stencil.c',
)
