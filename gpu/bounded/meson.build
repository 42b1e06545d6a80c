if have_cuda
  cuda_sources += files('streams.cu')
endif
