ui_sources += files(
  'close-actions.c',
  'command-table.c',
  'commands.c',
  'encode-actions.c',
  'file-actions.c',
  'file-dialog.c',
  'layout-actions.c',
  'measurement-actions.c',
  'window.c',
)
