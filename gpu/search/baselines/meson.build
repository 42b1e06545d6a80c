if have_cuda
  cuda_sources += files('all-pairs.cu', 'baselines.cu', 'thread-a-range.cu')
else
  gpu_sources += files('absent.c')
endif
