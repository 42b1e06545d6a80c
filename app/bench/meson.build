bench_sources = files(
  'bench.c',
  'stages.c',
  'subject.c',
  'suite-encoder.c',
  'suite-grey.c',
  'suite-paper.c',
  'suite-planes.c',
  'suite-series.c',
  'suite-stack.c',
  'suite-texture.c',
  'suite-view.c',
  'table.c',
  'timing.c',
  'trial.c',
)

bench_dep = declare_dependency(
  link_with: static_library('fsc-bench', bench_sources,
    dependencies: [codec_dep.partial_dependency(compile_args: true, includes: true), json_dep],
  ),
  dependencies: [gpu_dep, imaging_dep, json_dep],
)
