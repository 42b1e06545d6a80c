gnome = import('gnome')
resources_dir = meson.project_source_root() / 'resources'

compiled_schemas = custom_target('compiled-schemas',
  input: resources_dir / app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', resources_dir],
)

ui_deps = [gtk_dep, json_dep]
ui_sources = gnome.compile_resources('window-resources', resources_dir / 'window.gresource.xml',
  source_dir: [resources_dir, meson.project_source_root() / 'data'],
  dependencies: compiled_schemas,
)
foreach folder : ['study', 'viewport', 'tools', 'panels', 'export', 'window', 'assess',
                  'demonstration', 'pacs']
  subdir(folder)
endforeach

ui_lib = static_library('fsc-ui', ui_sources,
  dependencies: [gpu_dep.partial_dependency(compile_args: true, includes: true), ui_deps],
)
ui_dep = declare_dependency(link_whole: ui_lib, dependencies: [gpu_dep, imaging_dep, ui_deps])
