codec_sources += files(
  'archive.c',
  'checksum.c',
  'directory.c',
  'encode.c',
  'group.c',
  'pair.c',
  'pass.c',
  'rate.c',
  'ratio-limits.c',
  'reader.c',
  'source.c',
  'target.c',
  'writer.c',
)
codec_deps += dependency('zlib')
