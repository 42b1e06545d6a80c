# What the desktop needs. The window's own resources are compiled in by ui/ and gpu/.
data_dir = get_option('datadir')

install_data(app_id + '.desktop', install_dir: data_dir / 'applications')
install_data(app_id + '.metainfo.xml', install_dir: data_dir / 'metainfo')
install_data(app_id + '.gschema.xml', install_dir: data_dir / 'glib-2.0/schemas')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: data_dir / 'mime/packages')
install_data('fractoscope.thumbnailer', install_dir: data_dir / 'thumbnailers')
install_data('fractoscope-cli.bash', rename: 'fractoscope-cli',
  install_dir: data_dir / 'bash-completion/completions',
)
install_subdir('icons', install_dir: data_dir)
install_man('fractoscope.1', 'fractoscope-cli.1')

foreach updater : [['glib-compile-schemas', 'glib-2.0/schemas'], ['update-mime-database', 'mime'],
                   ['update-desktop-database', 'applications']]
  program = find_program(updater[0], required: false)
  if program.found()
    meson.add_install_script('sh', '-c', '[ -n "$DESTDIR" ] || "$0" "$1"',
      program, get_option('prefix') / data_dir / updater[1],
    )
  endif
endforeach
