codec_sources += files('backend.c', 'picture.c')
