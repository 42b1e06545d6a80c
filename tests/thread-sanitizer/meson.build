wrapped = [
  'g_mutex_lock', 'g_mutex_unlock', 'g_cond_wait', 'g_cond_wait_until',
  'g_rw_lock_reader_lock', 'g_rw_lock_reader_unlock',
  'g_rw_lock_writer_lock', 'g_rw_lock_writer_unlock',
  'g_once_impl', 'g_once_init_enter', 'g_once_init_leave', 'g_atomic_rc_box_release_full',
]
gio_dep = declare_dependency(
  dependencies: gio_dep,
  link_with: static_library('fsc-glib-locks', 'glib-locks.c', dependencies: gio_dep),
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
)
