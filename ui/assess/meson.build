ui_deps += assess_lib_dep
ui_sources += files(
  'assess-dialog.c',
  'assess-page.c',
  'assess.c',
  'blind-dialog.c',
  'lesion-tool.c',
)
ui_sources += gnome.compile_resources('assess-resources', resources_dir / 'assess/assess.gresource.xml',
  source_dir: resources_dir / 'assess',
  c_name: 'fsc_assess',
)
