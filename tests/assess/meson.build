liver = static_library('fsc-test-liver', 'liver.c',
  dependencies: codec_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : ['assessment', 'blind-test', 'lesions', 'recommendation']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      link_with: liver,
      dependencies: [assess_dep, support_dep],
    ),
    suite: 'assess',
    kwargs: test_defaults,
  )
endforeach

test('assess-command',
  executable('test-command', 'test-command.c', '../cli/runner.c',
    link_with: liver,
    dependencies: [imaging_dep, support_dep, json_dep],
  ),
  depends: cli,
  suite: 'assess',
  kwargs: test_defaults,
)
test('preferences', executable('test-preferences', 'test-preferences.c', dependencies: ui_dep),
  suite: 'assess', kwargs: test_defaults)
