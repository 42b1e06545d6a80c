assess_deps = [
  dependency('libopenjp2', include_type: 'system'),
  dependency('cairo-pdf', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
]

# For a static library, which must not take in the codecs a second time.
assess_lib_dep = declare_dependency(
  link_with: static_library('fsc-assess',
    'assessment-file.c',
    'assessment-text.c',
    'assessment.c',
    'blind-test.c',
    'chart.c',
    'excerpt.c',
    'jpeg-2000.c',
    'lesion-sites.c',
    'lesion-test.c',
    'recommendation.c',
    'round-trip.c',
    include_directories: root_include,
    dependencies: [gio_dep, assess_deps],
  ),
  dependencies: assess_deps,
)
assess_dep = declare_dependency(dependencies: [assess_lib_dep, imaging_dep])
