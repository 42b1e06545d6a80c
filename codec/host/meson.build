codec_sources += files('backends.c')
