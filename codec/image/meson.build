codec_sources += files('image.c')
