stack_fixture = static_library('fsc-stack-fixture', 'fixture.c',
  dependencies: codec_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : ['decode', 'encode', 'glsl', 'nearest']
  test('stack-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      link_with: stack_fixture,
      dependencies: support_dep,
    ),
    suite: 'stack',
    kwargs: test_defaults,
  )
endforeach
