cuda_sources += files ('decide.cu', 'decide-32.cu', 'decide-16.cu', 'decide-8.cu', 'decide-4.cu',
                       'figures.cu', 'frames.cu', 'play.cu', 'quantise.cu', 'reconstruct.cu',
                       'restoration.cu', 'strips.cu')
