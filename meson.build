project('fractoscope', 'c', 'cpp',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['buildtype=release', 'c_std=gnu11', 'cpp_std=c++17', 'warning_level=2'],
)

cc = meson.get_compiler('c')
app_id = 'org.fractoscope.Fractoscope'

add_project_arguments(
  '-DG_LOG_DOMAIN="fractoscope"',
  '-DFSC_VERSION="@0@"'.format(meson.project_version()),
  '-DFSC_APP_ID="@0@"'.format(app_id),
  # Callbacks take the arguments that GLib gives them, needed or not.
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  '-Wshadow',
  '-fno-math-errno',
  # Decoders must give the same pixels everywhere, and fused operations round differently.
  '-ffp-contract=off',
  language: ['c', 'cpp'],
)
add_project_arguments('-Wmissing-prototypes', '-Wstrict-prototypes', language: 'c')
# The loader picks among a function's builds before ThreadSanitizer has started, which crashes it.
thread_sanitizer = get_option('b_sanitize').contains('thread')
if not get_option('avx2') or thread_sanitizer
  add_project_arguments('-DFSC_WITHOUT_AVX2', '-Dtarget_clones(...)=', language: ['c', 'cpp'])
endif
if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: ['c', 'cpp'])
endif

root_include = include_directories('.')
gio_dep = dependency('gio-2.0', version: '>= 2.72', include_type: 'system')
json_dep = dependency('json-glib-1.0', include_type: 'system')
epoxy_dep = dependency('epoxy', include_type: 'system')
gtk_dep = dependency('gtk+-3.0', version: '>= 3.24', include_type: 'system')
math_dep = cc.find_library('m')

if thread_sanitizer
  subdir('tests/thread-sanitizer')
endif
subdir('codec')
subdir('gpu')
subdir('data')
subdir('resources')
subdir('ui')
subdir('app')
if get_option('tests')
  subdir('tests')
endif
