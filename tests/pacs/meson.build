# The servers that load it have no sanitizer's runtime.
pacs_loopback = shared_module('loopback', 'loopback.c',
  c_args: '-fno-sanitize=all',
  link_args: '-fno-sanitize=all',
)
pacs_peers = static_library('fsc-pacs-peers', 'peers.c', 'relay.c',
  c_args: '-DFSC_LOOPBACK_MODULE="@0@"'.format(pacs_loopback.full_path()),
  dependencies: imaging_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : ['exchange', 'faults', 'orthanc']
  test('pacs-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      link_with: [pacs_peers, runner, dicom_maker],
      dependencies: [support_dep, imaging_dep, json_dep],
    ),
    depends: [cli, pacs_loopback],
    suite: 'pacs',
    kwargs: test_defaults,
  )
endforeach

program = executable('test-window', 'test-window.c',
  link_with: [pacs_peers, dicom_maker],
  dependencies: fixture_dep,
)
test('pacs-window', xvfb_run,
  args: ui_test_args + with_dialogs + [program],
  depends: pacs_loopback,
  kwargs: ui_test_defaults,
)
