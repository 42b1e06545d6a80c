subdir('tools')
