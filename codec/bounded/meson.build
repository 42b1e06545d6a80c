codec_sources += files(
  'bound.c',
  'host.c',
  'job.c',
  'layer-decode.c',
  'layer-encode.c',
  'levels.c',
  'padding.c',
  'regions.c',
)
