foreach name : ['fidelity', 'figures', 'grey', 'texture']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep),
    suite: 'analysis', kwargs: test_defaults)
endforeach
