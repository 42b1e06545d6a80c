codec_sources += files('difference.c')
