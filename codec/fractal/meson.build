codec_sources += files(
  'bitstream/header.c',
  'bitstream/models.c',
  'bitstream/strip.c',
  'bitstream/tables.c',
  'code.c',
  'decode/decoder.c',
  'decode/iterator.c',
  'encode/classic.c',
  'encode/padding-fill.c',
  'encode/quadtrees.c',
  'encoder.c',
  'group.c',
  'player.c',
  'stages/batch.c',
  'stages/frames.c',
  'start.c',
)

# The decoder's stages are in integers, so the encoder's sums of floats may go in any order.
foreach variant, flags : lanes_variants
  codec_deps += declare_dependency(
    link_with: static_library('fsc-stages-' + variant, 'host.c',
      c_args: [flags, '-ffp-contract=fast', '-fassociative-math', '-fno-signed-zeros',
               '-fno-trapping-math', '-ffinite-math-only'],
      include_directories: root_include,
      dependencies: gio_dep,
    ),
  )
endforeach
