codec_sources += files(
  'bound.c',
  'host.c',
  'job.c',
  'layer-decode.c',
  'layer-encode.c',
  'levels.c',
  'padding.c',
  'regions.c',
)

foreach variant, flags : lanes_variants
  codec_deps += declare_dependency(
    link_with: static_library('fsc-bounded-row-' + variant, 'host-row.c',
      c_args: flags,
      include_directories: root_include,
      dependencies: gio_dep,
    ),
  )
endforeach
