codec_sources += files(
  'display.c',
  'geometry.c',
  'image.c',
  'meta-pack.c',
  'meta.c',
  'series.c',
  'statistics.c',
)
