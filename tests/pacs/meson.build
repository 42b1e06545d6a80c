pacs_peers = static_library('fsc-pacs-peers', 'peers.c', 'relay.c',
  dependencies: imaging_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : ['exchange', 'faults', 'orthanc']
  test('pacs-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      link_with: [pacs_peers, runner, dicom_maker],
      dependencies: [support_dep, imaging_dep, json_dep],
    ),
    depends: cli,
    suite: 'pacs',
    kwargs: test_defaults,
  )
endforeach

program = executable('test-window', 'test-window.c',
  link_with: [pacs_peers, dicom_maker],
  dependencies: fixture_dep,
)
test('pacs-window', xvfb_run, args: ui_test_args + with_dialogs + [program], kwargs: ui_test_defaults)
