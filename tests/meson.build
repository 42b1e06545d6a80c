support_dep = declare_dependency(
  link_with: static_library('fsc-test-support', 'support/support.c',
    dependencies: codec_dep.partial_dependency(compile_args: true, includes: true),
  ),
  dependencies: gpu_dep,
)
test_env = environment({
  'FSC_TEST_CORPUS': meson.project_source_root() / '../shared/corpus',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'gc-friendly',
})
# What every test () takes. The seed is fixed; `--seed` on a test program tries another.
test_defaults = {
  'env': test_env,
  'protocol': 'tap',
  'args': ['--seed=R02S00000001000000020000000300000004'],
  'timeout': 600,
}

foreach subject : ['base', 'io', 'analysis', 'search', 'fractal', 'bounded', 'stack', 'zoom',
                   'file', 'cli', 'ui', 'tools']
  subdir(subject)
endforeach
subdir('training')
