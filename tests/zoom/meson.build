test('magnifier', executable('test-magnifier', 'test-magnifier.c', dependencies: support_dep),
  suite: 'zoom', kwargs: test_defaults)
