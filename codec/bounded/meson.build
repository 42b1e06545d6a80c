codec_sources += files('padding.c')
