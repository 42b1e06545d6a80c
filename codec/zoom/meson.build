codec_sources += files('magnifier.c', 'taps.c', 'tile-cache.c', 'zoom-host.c')
