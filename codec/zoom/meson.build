codec_sources += files('doubling-host.c', 'magnifier.c', 'network.c', 'taps.c', 'tile-cache.c',
  'zoom-host.c',
)
