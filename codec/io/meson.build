cpp = meson.get_compiler('cpp')

# DCMTK's pkg-config file asks for every one of its libraries, and nifticlib has none.
foreach name : ['dcmdata', 'dcmjpeg', 'dcmjpls', 'oflog', 'ofstd']
  imaging_deps += cpp.find_library(name)
endforeach
imaging_deps += declare_dependency(
  dependencies: cc.find_library('nifti2'),
  compile_args: '-isystem/usr/include/nifti',
)
foreach name : ['libarchive', 'libjpeg', 'libopenjp2', 'libpng', 'libtiff-4', 'zlib']
  imaging_deps += dependency(name, include_type: 'system')
endforeach

codec_sources += files('atomic-file.c')
imaging_sources += files(
  'bmp.c',
  'export.c',
  'file-group.c',
  'file-series.c',
  'format.c',
  'gzip-index.c',
  'image-file.c',
  'jpeg.c',
  'name-index.c',
  'nifti-read.c',
  'nifti-write.c',
  'note.c',
  'open.c',
  'orientation.c',
  'palette.c',
  'png.c',
  'pnm.c',
  'samples.c',
  'tiff-axes.c',
  'tiff-header.c',
  'tiff-read.c',
  'tiff-stream.c',
  'tiff-write.c',
  'walk.c',
  'zip.c',
  'dicom/acquisition.c',
  'dicom/arrange.c',
  'dicom/charset.c',
  'dicom/colour.c',
  'dicom/compose.c',
  'dicom/dataset-codecs.cpp',
  'dicom/dataset-file.cpp',
  'dicom/dataset.cpp',
  'dicom/decode.c',
  'dicom/describe.c',
  'dicom/dicomdir.c',
  'dicom/fragments.c',
  'dicom/graphics-read.c',
  'dicom/graphics-write.c',
  'dicom/group.c',
  'dicom/jpeg-2000.c',
  'dicom/pixels.c',
  'dicom/raster.c',
  'dicom/read.c',
  'dicom/real-values.c',
  'dicom/revise.c',
  'dicom/tags.c',
  'dicom/tiles.c',
  'dicom/values.c',
  'dicom/write.c',
)
