codec_sources += files('doubling-host.c', 'magnifier.c', 'taps.c', 'tile-cache.c', 'zoom-host.c')
