codec_sources += files(
  'difference.c',
  'figures.c',
  'grey.c',
  'kernels-cpu.c',
  'kernels-reference.c',
  'roi.c',
  'samples.c',
  'ssim.c',
  'texture.c',
  'worst.c',
)
