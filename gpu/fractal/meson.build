cuda_sources += files ('decide.cu', 'decide-32.cu', 'decide-16.cu', 'decide-8.cu', 'decide-4.cu',
                       'frames.cu', 'play.cu', 'quantise.cu', 'reconstruct.cu', 'restoration.cu')
