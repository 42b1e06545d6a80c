cuda_sources += files('operator.cu')
