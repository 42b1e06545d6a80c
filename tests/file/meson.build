foreach name : ['archive', 'rate', 'released']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [support_dep, imaging_dep]),
    suite: 'file', kwargs: test_defaults)
endforeach
