codec_sources = []
codec_deps = [gio_dep, math_dep]

subdir('base')
subdir('backend')
subdir('image')
subdir('io')
subdir('analysis')
subdir('search')
subdir('fractal')
subdir('bounded')
subdir('version-1')
subdir('stack')
subdir('zoom')
subdir('file')
subdir('host')

codec_lib = static_library('fsc-codec', codec_sources,
  include_directories: root_include,
  dependencies: codec_deps,
)
codec_dep = declare_dependency(
  link_whole: codec_lib,
  include_directories: root_include,
  dependencies: codec_deps,
)
