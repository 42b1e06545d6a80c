subdir('bench')
subdir('cli')
