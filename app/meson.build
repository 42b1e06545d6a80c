subdir('bench')
subdir('cli')

cli = executable('fractoscope-cli', cli_sources, dependencies: cli_deps, install: true)
benchmark('bench', cli, args: ['bench'], timeout: 600)

application_dep = declare_dependency(
  link_with: static_library('fsc-application', 'application.c',
    include_directories: root_include,
    dependencies: gtk_dep,
  ),
  dependencies: ui_dep,
)
executable('fractoscope', 'fractoscope.c', dependencies: application_dep, install: true)
