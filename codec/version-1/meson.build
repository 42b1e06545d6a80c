codec_sources += files(
  'bounded/bounded.c',
  'bounded/levels.c',
  'bounded/mixer.c',
  'bounded/predictor.c',
  'bounded/residual.c',
  'bounded/section.c',
  'bounded/stencil.c',
)
