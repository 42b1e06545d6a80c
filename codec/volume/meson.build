imaging_sources += files('reslice.c', 'slab.c', 'volume.c')
