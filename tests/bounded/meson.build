foreach name : ['layer', 'padding']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep),
    suite: 'bounded', kwargs: test_defaults)
endforeach
