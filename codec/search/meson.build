codec_sources += files('lattice.c', 'plan.c', 'search-cpu.c', 'search-reference.c', 'search.c')

# A file that uses lanes.h is built once with each of these.
lanes_variants = { 'portable': ['-Wno-psabi', cc.get_supported_arguments('-mno-avx2')] }
if host_machine.cpu_family() == 'x86_64'
  lanes_variants += { 'avx2': ['-mavx2', '-mfma'] }
endif

foreach variant, flags : lanes_variants
  codec_deps += declare_dependency(
    link_with: static_library('fsc-scan-' + variant, 'scan.c',
      c_args: flags,
      include_directories: root_include,
      dependencies: gio_dep,
    ),
  )
endforeach
