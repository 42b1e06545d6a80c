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

# Tuned for any processor, GCC copies a vector in halves, and the next load of it stalls.
foreach variant, flags : lanes_variants
  codec_deps += declare_dependency(
    link_with: static_library('fsc-bounded-row-' + variant, 'host-row.c',
      c_args: [flags, variant == 'avx2' ? '-mtune=haswell' : []],
      include_directories: root_include,
      dependencies: gio_dep,
    ),
  )
endforeach
