foreach name : ['animation', 'models']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [support_dep, ui_dep]),
    suite: 'tools', kwargs: test_defaults)
endforeach

foreach name : ['exporting', 'inspecting', 'lists', 'measuring']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: fixture_dep)
  test(name, xvfb_run,
    args: ui_test_args + (name in ['exporting', 'lists'] ? with_dialogs : []) + [program],
    kwargs: ui_test_defaults,
  )
endforeach
