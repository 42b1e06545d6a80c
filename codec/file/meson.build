codec_sources += files(
  'archive.c',
  'attempt.c',
  'checksum.c',
  'codec-fractal.c',
  'codec-stack.c',
  'codecs.c',
  'directory.c',
  'encode.c',
  'pair.c',
  'rate.c',
  'ratio-limits.c',
  'reader.c',
  'scheduler.c',
  'step-search.c',
  'target.c',
  'writer.c',
)
imaging_sources += files('source.c')
codec_deps += dependency('libdeflate')
