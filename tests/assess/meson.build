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
