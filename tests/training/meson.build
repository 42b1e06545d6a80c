executable('train-priors', 'train-priors.c', dependencies: codec_dep)
