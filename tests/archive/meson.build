foreach name : ['exact', 'verify']
  test('archive-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [support_dep, imaging_dep]),
    suite: 'archive', kwargs: test_defaults)
endforeach
