foreach name : ['encoder', 'player']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep),
    suite: 'fractal', kwargs: test_defaults)
endforeach
