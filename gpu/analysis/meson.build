if have_cuda
  cuda_sources += files('grey.cu', 'histogram.cu', 'pattern.cu')
  gpu_sources += files('kernels-cuda.c')
endif
