install_data('sample.nii.gz', 'sample.copyright', install_dir: get_option('datadir') / 'fractoscope')
