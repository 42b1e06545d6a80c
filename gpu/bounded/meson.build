if have_cuda
  cuda_sources += files('rows.cu', 'streams.cu')
endif
