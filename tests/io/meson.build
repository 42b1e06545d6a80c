dicom_maker = static_library('fsc-dicom-maker', 'dicom-maker.c',
  dependencies: imaging_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : ['atomic', 'corpus', 'dicom', 'formats', 'series']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: dicom_maker, dependencies: support_dep),
    suite: 'io',
    kwargs: test_defaults,
  )
endforeach
