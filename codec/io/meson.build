codec_sources += files('atomic-file.c')
