imaging_sources += files('placement.c', 'reslice.c', 'volume.c', 'voxels.c')
