test('magnifier', executable('test-magnifier', 'test-magnifier.c', dependencies: support_dep),
  suite: 'zoom', kwargs: test_defaults)

# For training/train.py.
shared_module('network-input', 'training/network-input.c', '../../codec/zoom/doubling-host.c',
  include_directories: root_include,
  dependencies: [gio_dep, math_dep],
  build_by_default: false,
)
