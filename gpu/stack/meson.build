cuda_sources += files('decode.cu', 'nearest.cu')
gpu_sources += files('gl-program.c', 'glsl.c', 'offscreen.c')
gpu_sources += import('gnome').compile_resources('stack-shaders',
  meson.project_source_root() / 'resources/shaders/stack.gresource.xml',
  source_dir: '../../resources/shaders',
  c_name: 'fsc_stack_shaders',
)
if not have_cuda
  gpu_sources += files('absent.c')
endif
