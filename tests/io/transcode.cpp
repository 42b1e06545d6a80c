#include <dcmtk/config/osconfig.h>

#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmjpeg/djencode.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <dcmtk/dcmjpls/djrparam.h>

#include "tests/io/dicom-maker.h"

GBytes *
fsc_made_transcode (GBytes *file, const char *syntax_uid)
{
  const char *path = fsc_made_save ("transcoded", g_bytes_ref (file));
  E_TransferSyntax syntax = DcmXfer (syntax_uid).getXfer ();
  DJLSRepresentationParameter near_lossless (1, OFFalse);
  DcmFileFormat dicom;

  DcmRLEEncoderRegistration::registerCodecs ();
  DJEncoderRegistration::registerCodecs (ECC_lossyYCbCr, EUC_never, OFFalse, 0, 0, 0, OFTrue,
                                         ESS_444, OFFalse, OFFalse, 0, 0, 0, 0, 0, 0, 0, 0,
                                         OFFalse);
  DJLSEncoderRegistration::registerCodecs ();
  g_assert_true (dicom.loadFile (path).good () && dicom.loadAllDataIntoMemory ().good ());
  g_assert_true (
      dicom.getDataset ()
          ->chooseRepresentation (syntax, syntax == EXS_JPEGLSLossy ? &near_lossless : nullptr)
          .good ());
  g_assert_true (dicom.saveFile (path, syntax).good ());

  char *data;
  gsize size;

  g_assert_true (g_file_get_contents (path, &data, &size, nullptr));
  return g_bytes_new_take (data, size);
}
