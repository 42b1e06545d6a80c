# The window's tests bring their own display. Where the means for one are missing, they are left out.
xvfb_run = find_program('xvfb-run', required: false, disabler: true)
xtest_dep = dependency('xtst', required: false, disabler: true)

fixture_deps = [support_dep, application_dep, xtest_dep, dependency('x11', required: false)]
fixture_dep = declare_dependency(
  link_with: static_library('fsc-test-fixture', 'fixture.c',
    include_directories: root_include,
    dependencies: [gtk_dep, xtest_dep],
  ),
  dependencies: fixture_deps,
)
ui_test_args = ['--auto-servernum', '--server-args=-screen 0 2560x1440x24 -noreset']
ui_test_defaults = {'env': test_env, 'protocol': 'tap', 'timeout': 900, 'suite': 'window'}

# GTK's file chooser and shortcuts window leak a little of their own.
with_dialogs = ['env', 'LSAN_OPTIONS=detect_leaks=0']

foreach name : ['assessing', 'commands', 'encoding', 'studies', 'viewing', 'viewports',
                'without-opengl']
  program = executable('test-' + name, 'test-@0@.c'.format(name), link_with: dicom_maker,
                       dependencies: fixture_dep)
  test('window-' + name, xvfb_run,
    args: ui_test_args + (name in ['assessing', 'commands', 'encoding'] ? with_dialogs : []) + [program],
    kwargs: ui_test_defaults,
  )
endforeach
