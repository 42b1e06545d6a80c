# Debian's NumPy belongs to this Python, which need not be the first on the PATH.
python = find_program('/usr/bin/python3', 'python3', required: false, disabler: true)

test('second-decoder', python,
  args: ['-B', files('test_second_decoder.py')],
  depends: cli,
  env: test_env,
  protocol: 'tap',
  timeout: 600,
)
