codec_sources += files('coder.c', 'error.c', 'pages.c', 'parallel.c', 'progress.c', 'thread.c')
