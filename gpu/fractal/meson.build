cuda_sources += files ('decide.cu', 'frames.cu', 'partition.cu', 'play.cu', 'quantise.cu',
                       'reconstruct.cu', 'restoration.cu')
