foreach name : ['film', 'models', 'reslice']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [support_dep, ui_dep]),
    suite: 'tools', kwargs: test_defaults)
endforeach

room_lib = static_library('fsc-test-room', 'room.c',
  dependencies: fixture_dep.partial_dependency(compile_args: true, includes: true),
)
foreach name : ['exporting', 'inspecting', 'measuring']
  program = executable('test-' + name, 'test-@0@.c'.format(name),
    link_with: room_lib,
    dependencies: fixture_dep,
  )
  test(name, xvfb_run,
    args: ui_test_args + (name == 'exporting' ? with_dialogs : []) + [program],
    kwargs: ui_test_defaults,
  )
endforeach
