cuda_sources += files('zoom.cu')
