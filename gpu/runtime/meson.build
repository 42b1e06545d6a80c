gpu_sources += files('select.c')
if have_cuda
  cuda_sources += files('ceilings.cu', 'device.cu', 'staging.cu')
  gpu_sources += files('backend-cuda.c')
else
  gpu_sources += files('absent.c')
endif
