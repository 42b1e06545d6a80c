if not get_option('fuzzers')
  subdir_done()
endif

# Every checksum is 0 in these programs, so that an altered file reaches the decoders.
unchecked_dep = declare_dependency(
  sources: files('no-checksums.c'),
  link_args: '-Wl,--wrap=libdeflate_crc32',
  dependencies: [support_dep, imaging_dep],
)

fuzzers = []
foreach name : ['archive', 'exact', 'image', 'metadata']
  fuzzers += executable('fuzz-' + name, 'fuzz-@0@.c'.format(name),
    link_args: '-fsanitize=fuzzer',
    dependencies: name == 'image' ? [support_dep, imaging_dep] : unchecked_dep,
  )
endforeach

seeds = custom_target('seeds',
  output: 'seeds',
  command: [executable('make-seeds', 'make-seeds.c', dependencies: unchecked_dep), '@OUTPUT@'],
)
alias_target('fuzzers', fuzzers, seeds)
