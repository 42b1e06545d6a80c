gpu_sources += files('search-cuda.c')
