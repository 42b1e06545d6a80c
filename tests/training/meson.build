executable('train-priors', 'train-priors.c', dependencies: support_dep)
