codec_sources += files('coder.c', 'error.c', 'parallel.c', 'progress.c')
