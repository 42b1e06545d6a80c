codec_sources += files(
  'display.c',
  'frame-cache.c',
  'geometry.c',
  'image.c',
  'meta-pack.c',
  'meta.c',
  'series-map.c',
  'series.c',
  'statistics.c',
)
