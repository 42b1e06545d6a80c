gnome = import('gnome')
resources_dir = meson.project_source_root() / 'resources'

compiled_schemas = custom_target('compiled-schemas',
  input: resources_dir / app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', resources_dir],
)

ui_sources = gnome.compile_resources('window-resources', resources_dir / 'window.gresource.xml',
  source_dir: resources_dir,
  dependencies: compiled_schemas,
)
subdir('model')
subdir('render')
subdir('widgets')
subdir('tools')

ui_lib = static_library('fsc-ui', ui_sources,
  c_args: '-DFSC_DATA_DIR="@0@"'.format(get_option('prefix') / get_option('datadir') / 'fractoscope'),
  dependencies: [gpu_dep.partial_dependency(compile_args: true, includes: true), gtk_dep, json_dep],
)
ui_dep = declare_dependency(link_whole: ui_lib, dependencies: [gpu_dep, gtk_dep, json_dep])
