dicom_maker = static_library('fsc-dicom-maker', 'dicom-maker.c', 'transcode.cpp',
  dependencies: imaging_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : ['atomic', 'corpus', 'damage', 'dicom', 'formats', 'graphics', 'lossless', 'pictures',
                'series', 'studies', 'syntaxes', 'tiff']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: dicom_maker, dependencies: support_dep),
    suite: 'io',
    kwargs: test_defaults,
  )
endforeach
