ui_sources += files(
  'animation-gif.c',
  'animation-png.c',
  'animation-video.c',
  'export-dialog.c',
  'exporter.c',
  'request-animation.c',
  'request-magnify.c',
  'request.c',
)
ui_deps += [dependency('cgif', include_type: 'system'), dependency('zlib', include_type: 'system')]
