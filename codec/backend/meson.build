codec_sources += files('attempt.c', 'buffer.c', 'context.c', 'picture.c')
