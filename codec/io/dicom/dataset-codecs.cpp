/* DCMTK's decoders of JPEG, JPEG-LS and RLE. */
#include "codec/io/dicom/dcmtk.h"

#include <dcmtk/dcmdata/dcdeftag.h>

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledec.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/oflog.h>
#include <dcmtk/oflog/spi/logevent.h>

#include "codec/base/error.h"

using namespace fsc;

namespace
{

thread_local bool jpeg_is_corrupt;

/* The JPEG decoder paints over missing or corrupt data, and says so only in its log. */
class CorruptionListener : public dcmtk::log4cplus::Appender
{
public:
  ~CorruptionListener () override { destructorImpl (); }

  void close () override {}

protected:
  void append (const dcmtk::log4cplus::spi::InternalLoggingEvent &event) override
  {
    const char *text = event.getMessage ().c_str ();

    jpeg_is_corrupt |= (strstr (text, "Corrupt JPEG data") && !strstr (text, "extraneous bytes"))
                       || strstr (text, "Premature end");
  }
};

void
listen_for_corruption ()
{
  auto logger = dcmtk::log4cplus::Logger::getInstance ("dcmtk.dcmjpeg");

  logger.setLogLevel (dcmtk::log4cplus::WARN_LOG_LEVEL);
  logger.setAdditivity (false);
  logger.addAppender (dcmtk::log4cplus::SharedAppenderPtr (new CorruptionListener));
}

} // namespace

void
fsc::register_codecs ()
{
  listen_for_corruption ();
  DJDecoderRegistration::registerCodecs (EDC_never, EUC_never, EPC_colorByPixel);
  DJLSDecoderRegistration::registerCodecs (EJLSUC_never, EJLSPC_colorByPixel);
}

/* DCMTK decodes only inside a data set, so it gets one of this frame alone. Described by the stream
 * and not by the file, it decodes also where the two disagree about the depth. */
gboolean
fsc_dicom_decode_jpeg (const char *syntax, const FscJpegFrame *frame, const guint8 *stream,
                       gsize stream_size, void *raw, gsize raw_size, GError **error)
{
  if (!fsc_dicom_check_dictionary (error))
    return FALSE;

  DcmDataset dataset;
  auto *pixels = new DcmPixelData (DCM_PixelData);
  auto *fragments = new DcmPixelSequence (DCM_PixelSequenceTag);
  auto *fragment = new DcmPixelItem (DCM_PixelItemTag);
  Uint32 first_fragment = 1;
  OFString colour_model;

  dataset.putAndInsertUint16 (DCM_Columns, frame->width);
  dataset.putAndInsertUint16 (DCM_Rows, frame->height);
  dataset.putAndInsertUint16 (DCM_SamplesPerPixel, frame->components);
  dataset.putAndInsertUint16 (DCM_PlanarConfiguration, 0);
  dataset.putAndInsertUint16 (DCM_BitsAllocated, frame->precision > 8 ? 16 : 8);
  dataset.putAndInsertUint16 (DCM_BitsStored, frame->precision);
  dataset.putAndInsertUint16 (DCM_HighBit, frame->precision - 1);
  dataset.putAndInsertUint16 (DCM_PixelRepresentation, 0);
  dataset.putAndInsertString (DCM_PhotometricInterpretation,
                              frame->components == 1 ? "MONOCHROME2" : "RGB");
  fragment->putUint8Array (stream, stream_size);
  fragments->insert (new DcmPixelItem (DCM_PixelItemTag));
  fragments->insert (fragment);
  pixels->putOriginalRepresentation (DcmXfer (syntax).getXfer (), nullptr, fragments);
  dataset.insert (pixels);
  jpeg_is_corrupt = false;
  return check (pixels->getUncompressedFrame (&dataset, 0, first_fragment, raw, raw_size + 1,
                                              colour_model),
                "decode the compressed pixels", error)
         && (!jpeg_is_corrupt
             || fsc_fail (error, FSC_ERROR_DAMAGED,
                          "The JPEG data of a frame is damaged: part of it is missing or corrupt"));
}

/* DCMTK's frame decoder fills a cut segment with zeros, so its segment decoder is called. That
 * takes the code 128 for a run, where the standard skips it. */
gboolean
fsc_dicom_decode_rle (const guint8 *segment, gsize size, guint8 *target, gsize stride, gsize count)
{
  constexpr int NO_OPERATION = 128;
  DcmRLEDecoder decoder (count);

  for (gsize at = 0, length; at < size && decoder.size () < count; at += length)
    {
      length = segment[at] < NO_OPERATION ? segment[at] + 2 : segment[at] > NO_OPERATION ? 2 : 1;
      if (length > 1)
        decoder.decompress (const_cast<guint8 *> (segment + at), MIN (length, size - at));
    }
  for (gsize i = 0; i < decoder.size (); i++)
    target[i * stride] = static_cast<const guint8 *> (decoder.getOutputBuffer ())[i];
  return decoder.size () == count;
}
