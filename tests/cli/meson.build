runner = static_library('fsc-test-runner', 'runner.c',
  dependencies: [imaging_dep.partial_dependency(compile_args: true, includes: true), json_dep],
)

foreach name : ['archive', 'batch', 'commands', 'export']
  test('cli-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      link_with: [runner, dicom_maker],
      dependencies: [support_dep, json_dep],
    ),
    depends: cli,
    suite: 'cli',
    kwargs: test_defaults,
  )
endforeach

test('cli-memory',
  executable('test-memory', 'test-memory.c', '../../app/cli/memory.c', dependencies: support_dep),
  suite: 'cli',
  kwargs: test_defaults,
)
