# It links the codecs alone, all of them, and so fails to link if one needs a file format.
test('cache', executable('test-cache', 'test-cache.c', dependencies: codec_dep),
  suite: 'image',
  kwargs: test_defaults,
)
test('volume', executable('test-volume', 'test-volume.c', dependencies: support_dep),
  suite: 'image',
  kwargs: test_defaults,
)
