sample_path = '-DSAMPLE="@0@"'.format(meson.project_source_root() / 'data/sample.nii.gz')

test('demonstration-story',
  executable('test-story', 'test-story.c', c_args: sample_path, dependencies: [support_dep, ui_dep]),
  suite: 'demonstration', kwargs: test_defaults,
)
test('demonstration-window', xvfb_run,
  args: ui_test_args + [executable('test-presenting', 'test-presenting.c', dependencies: fixture_dep)],
  kwargs: ui_test_defaults,
)

# docs/demonstration.md says how to run these.
foreach name : ['record', 'time']
  executable(name + '-demonstration', name + '.c', dependencies: ui_dep, build_by_default: false)
endforeach
