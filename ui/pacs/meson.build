ui_sources += gnome.compile_resources('pacs-resources', resources_dir / 'pacs/pacs.gresource.xml',
  source_dir: resources_dir / 'pacs',
  c_name: 'fsc_pacs',
)
ui_sources += files(
  'pacs.c',
  'query-dialog.c',
  'send-dialog.c',
  'server-chooser.c',
  'servers-dialog.c',
  'transfers.c',
)
