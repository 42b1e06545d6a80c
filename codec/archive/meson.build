imaging_sources += files(
  'contents.c',
  'exact-encode.c',
  'exact-restore.c',
  'exact.c',
  'locate.c',
  'raster.c',
  'release-1-graphics.c',
  'source-tree.c',
  'source.c',
  'verify.c',
)
