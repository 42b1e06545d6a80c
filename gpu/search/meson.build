cuda_sources += files(
  'band.cu',
  'codebook.cu',
  'list.cu',
  'match.cu',
  'search.cu',
  'shortlist.cu',
  'shrink.cu',
)

subdir('baselines')
