# Two libraries. The codecs link no file-format library; imaging builds on them.
codec_sources = []
codec_deps = [gio_dep, math_dep]
imaging_sources = []
imaging_deps = []

foreach name : ['base', 'backend', 'image', 'analysis', 'search', 'fractal', 'bounded', 'stack',
                'zoom', 'version-1', 'file', 'host', 'io', 'volume', 'archive', 'pacs']
  subdir(name)
endforeach

codec_lib = static_library('fsc-codec', codec_sources,
  include_directories: root_include,
  dependencies: codec_deps,
)
imaging_lib = static_library('fsc-imaging', imaging_sources,
  include_directories: root_include,
  dependencies: [codec_deps, imaging_deps],
)
codec_dep = declare_dependency(
  link_whole: codec_lib,
  include_directories: root_include,
  dependencies: codec_deps,
)
imaging_dep = declare_dependency(link_whole: imaging_lib, dependencies: [codec_dep, imaging_deps])

subdir('assess')
