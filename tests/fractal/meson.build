foreach name : ['frames', 'groups', 'map-search', 'player', 'quality', 'strips']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), 'fixture.c',
      dependencies: support_dep),
    suite: 'fractal', kwargs: test_defaults)
endforeach
