nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
if have_cuda
  nvcc_says = run_command(nvcc, '--version', check: true).stdout()
  cuda_version = nvcc_says.split('release ')[-1].split(',')[0]
  have_cuda = cuda_version.version_compare('>= 12.0')
  too_old = '@0@ is CUDA @1@, and the kernels need 12.0 or later'.format(nvcc.full_path(), cuda_version)
  assert(have_cuda or not get_option('cuda').enabled(), too_old)
  if not have_cuda
    warning('Building without CUDA: ' + too_old)
  endif
endif

# Each folder adds its kernels to cuda_sources, and plain C to gpu_sources.
cuda_sources = []
gpu_sources = []
gpu_deps = [codec_dep, epoxy_dep]

subdir('runtime')
subdir('search')
subdir('fractal')
subdir('bounded')
subdir('version-1')
subdir('zoom')
subdir('analysis')
subdir('stack')
subdir('interop')

if have_cuda
  # nvcc runs as a generator: Meson's own CUDA support misses header changes and cannot link
  # the runtime statically, which lets one binary start with or without a driver.
  nvcc_path = run_command('realpath', nvcc.full_path(), check: true).stdout().strip()
  cuda_root = import('fs').parent(import('fs').parent(nvcc_path))
  nvcc_args = ['-std=c++17', '-O3', '-lineinfo', '-Xcompiler=-fPIC,-Wall',
    '-I' + meson.project_source_root(),
    '-isystem', gio_dep.get_variable('includedir') / 'glib-2.0',
    '-isystem', gio_dep.get_variable('libdir') / 'glib-2.0/include',
  ]
  if get_option('werror')
    nvcc_args += ['-Werror=all-warnings', '-Xcompiler=-Werror']
  endif
  architectures = get_option('gpu_architectures')
  foreach architecture : architectures
    nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endforeach
  nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[-1].strip('a'))

  gpu_sources += generator(nvcc,
    output: '@BASENAME@.cu.o',
    depfile: '@BASENAME@.cu.d',
    arguments: nvcc_args + ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  ).process(cuda_sources)
  gpu_deps += [
    cc.find_library('cudart_static', dirs: [cuda_root / 'lib64', cuda_root / 'lib']),
    cc.find_library('stdc++'),
    cc.find_library('rt'),
    cc.find_library('dl'),
    dependency('threads'),
  ]
endif

gpu_lib = static_library('fsc-gpu', gpu_sources,
  dependencies: [codec_dep.partial_dependency(compile_args: true, includes: true), epoxy_dep],
)
gpu_dep = declare_dependency(link_whole: gpu_lib, dependencies: gpu_deps)
