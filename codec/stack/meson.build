codec_sources += files(
  'cpu.c',
  'encoder.c',
  'expand.c',
  'group.c',
  'lattice.c',
  'layout.c',
  'parse.c',
  'pass.c',
  'payload.c',
  'pyramid.c',
  'quantiser.c',
  'reference.c',
  'sampling.c',
  'syntax.c',
  'train.c',
)

foreach variant, flags : lanes_variants
  codec_deps += declare_dependency(
    link_with: static_library('fsc-nearest-' + variant, 'nearest.c',
      c_args: flags,
      include_directories: root_include,
      dependencies: gio_dep,
    ),
  )
endforeach
