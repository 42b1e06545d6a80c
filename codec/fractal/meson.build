codec_sources += files(
  'bitstream/header.c',
  'bitstream/models.c',
  'bitstream/strip.c',
  'bitstream/tables.c',
  'code.c',
  'decode/decoder.c',
  'decode/iterator.c',
  'decode/trees.c',
  'encode/classic.c',
  'encode/padding-fill.c',
  'encode/quadtrees.c',
  'encode/strips.c',
  'encoder.c',
  'group.c',
  'player.c',
  'stages/batch.c',
  'stages/frames.c',
  'start.c',
)

# The decoder's stages are in integers, so the encoder's sums of floats may go in any order.
foreach variant, flags : lanes_variants
  # Under the sanitizers the stages are some thirty times slower. The tests run the same source
  # with all checks on the reference back end, so the build that every other test uses goes without.
  if variant == 'avx2' and get_option('b_sanitize').contains('address') and not get_option('fuzzers')
    flags += ['-fno-sanitize=all', '-O3']
  endif
  codec_deps += declare_dependency(
    link_with: static_library('fsc-stages-' + variant, 'host.c',
      c_args: [flags, '-ffp-contract=fast', '-fassociative-math', '-fno-signed-zeros',
               '-fno-trapping-math', '-ffinite-math-only'],
      include_directories: root_include,
      dependencies: gio_dep,
    ),
  )
endforeach
