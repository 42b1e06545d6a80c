subdir('bench')
subdir('cli')

cli = executable('fractoscope-cli', cli_sources, dependencies: bench_dep, install: true)
benchmark('bench', cli, args: ['bench'], timeout: 600)
