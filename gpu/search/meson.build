cuda_sources += files(
  'codebook.cu',
  'list.cu',
  'match.cu',
  'piece.cu',
  'search.cu',
  'shortlist.cu',
  'shrink.cu',
)

subdir('baselines')
