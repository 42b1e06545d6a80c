executable('train-priors', 'train-priors.c', dependencies: [gpu_dep, imaging_dep])
