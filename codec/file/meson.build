codec_sources += files(
  'archive.c',
  'checksum.c',
  'directory.c',
  'encode.c',
  'group.c',
  'guidance.c',
  'pass.c',
  'rate.c',
  'reader.c',
  'source.c',
  'target.c',
  'writer.c',
)
codec_deps += dependency('zlib')
