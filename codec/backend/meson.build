codec_sources += files('buffer.c', 'context.c', 'picture.c')
