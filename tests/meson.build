support_dep = declare_dependency(
  link_with: static_library('fsc-test-support', 'support/support.c',
    dependencies: codec_dep.partial_dependency(compile_args: true, includes: true),
  ),
  dependencies: [gpu_dep, imaging_dep],
)
test_env = environment({
  'FSC_TEST_CORPUS': meson.project_source_root() / '../shared/corpus',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'FSC_TEST_CLI': cli.full_path(),
  'G_DEBUG': 'gc-friendly',
})
# What every test () takes. The seed is fixed; `--seed` on a test program tries another.
test_defaults = {
  'env': test_env,
  'protocol': 'tap',
  'args': ['--seed=R02S00000001000000020000000300000004'],
  'timeout': 600,
}

add_test_setup('sanitize', timeout_multiplier: 3, env: {
  'G_SLICE': 'always-malloc',
  'ASAN_OPTIONS': 'allocator_may_return_null=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
})

foreach subject : ['base', 'io', 'analysis', 'search', 'fractal', 'bounded', 'version-1', 'stack', 'zoom',
                   'file', 'image', 'archive', 'assess', 'cli', 'ui', 'tools', 'pacs',
                   'demonstration', 'second-decoder', 'training', 'fuzz']
  subdir(subject)
endforeach
