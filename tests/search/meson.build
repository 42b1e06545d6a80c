test('search', executable('test-search', 'test-search.c', dependencies: support_dep),
  suite: 'search', kwargs: test_defaults)
