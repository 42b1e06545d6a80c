/* DCMTK behind a C interface. Reading may load values from the file, so one thread at a time may
 * use a data set and anything lent from it. Every getter takes NULL as an empty data set. */
#pragma once

#include "codec/io/dicom/dictionary.h"

G_BEGIN_DECLS

/* The top level of a file, or an item of a sequence. */
typedef struct FscDataset FscDataset;

/* A top-level data set, with the file that it came from. */
typedef struct FscDicom FscDicom;

/* Large values of a file stay there until they are asked for. */
FscDicom *fsc_dicom_load (const char *path, GBytes *bytes, GError **error);

/* As much as can be parsed of a damaged file, less its last element, which may be cut. */
FscDicom *fsc_dicom_load_start (const char *path, GBytes *bytes);

/* Fails where DCMTK has no dictionary, without which it sets no attribute and says nothing. */
gboolean fsc_dicom_check_dictionary (GError **error);

/* From what fsc_dataset_split gave; NULL makes an empty one. */
FscDicom *fsc_dicom_new (const GPtrArray *attributes, GError **error);

void fsc_dicom_free (FscDicom *dicom);
FscDataset *fsc_dicom_get_dataset (FscDicom *dicom);

/* The UID of the transfer syntax, also where DCMTK does not know it. */
char *fsc_dicom_get_syntax (FscDicom *dicom);

/* The preamble, the file meta group and the data set, in explicit little-endian. */
GBytes *fsc_dicom_serialise (FscDicom *dicom, GError **error);

/* The name of a standard UID, or else the UID itself. */
const char *fsc_dicom_name_uid (const char *uid);

/* Each top-level element but the pixels' group and padding, as a GBytes in explicit little-endian.
 */
GPtrArray *fsc_dataset_split (FscDataset *dataset);

/* The first element that this leaves out, being compressed or too large; 0 where there is none. */
guint32 fsc_dataset_find_unkept (FscDataset *dataset);

gboolean fsc_dataset_has (FscDataset *dataset, guint32 tag);

/* All values as text in the file's character set, with backslashes between them. NULL where the
 * element is absent or empty. */
char *fsc_dataset_get_string (FscDataset *dataset, guint32 tag);

/* The 16-bit words of a US, SS or OW element, or NULL. */
GBytes *fsc_dataset_get_words (FscDataset *dataset, guint32 tag);

/* The items of a sequence, lent; ends with NULL. Free the array with g_free. */
FscDataset **fsc_dataset_get_items (FscDataset *dataset, guint32 tag);

/* The first of them, or NULL. */
FscDataset *fsc_dataset_get_item (FscDataset *dataset, guint32 tag);

/* One line of a listing: an element, or an item, which has no value. */
typedef void (*FscElementFunc) (int depth, guint32 tag, const char *name, const char *value,
                                gpointer data);

void fsc_dataset_list (FscDataset *dataset, FscElementFunc func, gpointer data);

/* Takes the VR from the dictionary. NULL makes the element empty. */
void fsc_dataset_set_string (FscDataset *dataset, guint32 tag, const char *text);

/* `vr` is "US", "SS" or "OW". */
void fsc_dataset_set_words (FscDataset *dataset, guint32 tag, const char *vr, const guint16 *words,
                            gsize count);

/* A new last item of a sequence, lent. */
FscDataset *fsc_dataset_add_item (FscDataset *dataset, guint32 tag);

/* Drops the items of a sequence whose entry in `keep` is FALSE, and any past the last entry. */
void fsc_dataset_keep_items (FscDataset *dataset, guint32 tag, const gboolean *keep, int count);

/* Removes the elements from tag `first` to tag `last`. */
void fsc_dataset_remove_range (FscDataset *dataset, guint32 first, guint32 last);

/* The pixels of a data set, as one item where they are plain, and else as the offset table
 * followed by the fragments. */
typedef struct
{
  gboolean is_encapsulated;
  GPtrArray *items; /* lent from the data set, for the next two calls */
} FscPixelItems;

/* The caller unrefs `items`. */
FscPixelItems fsc_dataset_get_pixels (FscDataset *dataset, guint32 tag);

guint32 fsc_pixel_item_get_size (gpointer item);

/* Copies a part, in this machine's byte order, without keeping it in memory. */
gboolean fsc_pixel_item_read (gpointer item, guint32 offset, void *data, guint32 size,
                              GError **error);

/* What a JPEG or JPEG-LS stream says of itself. */
typedef struct
{
  int width, height, components, precision;
} FscJpegFrame;

/* Decodes one frame of `syntax` into `raw`: samples of 1 byte, or 2 above 8 bits, those of a pixel
 * together, in the colour model of the stream. `raw` has one byte to spare. */
gboolean fsc_dicom_decode_jpeg (const char *syntax, const FscJpegFrame *frame, const guint8 *stream,
                                gsize stream_size, void *raw, gsize raw_size, GError **error);

/* Expands one RLE segment into every `stride`th byte. FALSE where it ends before `count` bytes. */
gboolean fsc_dicom_decode_rle (const guint8 *segment, gsize size, guint8 *target, gsize stride,
                               gsize count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscDicom, fsc_dicom_free)

G_END_DECLS
