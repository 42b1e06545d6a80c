gpu_sources += files('gl-picture.c')
if have_cuda
  cuda_sources += files('shared-texture.cu')
else
  gpu_sources += files('shared-texture-absent.c')
endif
