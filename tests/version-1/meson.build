foreach name : ['bounded']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep),
    suite: 'version-1', kwargs: test_defaults)
endforeach
