/* What is known of a frame beside its pixels. Metadata is filled by whoever makes it, and is
 * read-only and safe to share between threads from then on. Every function here that reads
 * metadata takes NULL for a frame that has none. */
#pragma once

#include "codec/image/geometry.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

typedef enum
{
  /* What display and measurement need. */
  FSC_TEXT_MODALITY,       /* DICOM's code: "CT", "MR", "MG" */
  FSC_TEXT_BODY_PART,      /* DICOM's code: "HEAD", "BREAST" */
  FSC_TEXT_UNITS,          /* of rescaled values: "HU" */
  FSC_TEXT_ROW_LETTERS,    /* where the rows and the columns point in the patient, such as "L" */
  FSC_TEXT_COLUMN_LETTERS, /* and "F", for an image without direction cosines */
  FSC_TEXT_LATERALITY,     /* "L" or "R" */
  FSC_TEXT_DERIVATION, /* how these pixels came to differ from the source's; NULL if they do not */

  /* What may identify a patient. */
  FSC_TEXT_PATIENT_NAME, /* for reading: "Doe, Jane" */
  FSC_TEXT_PATIENT_ID,
  FSC_TEXT_PATIENT_BIRTH_DATE, /* dates are 1999-12-31 */
  FSC_TEXT_PATIENT_SEX,
  FSC_TEXT_INSTITUTION,
  FSC_TEXT_STUDY_DATE,
  FSC_TEXT_STUDY_DESCRIPTION,
  FSC_TEXT_SERIES_NUMBER,
  FSC_TEXT_SERIES_DESCRIPTION,
  FSC_TEXT_SERIES_UID,
  FSC_N_TEXTS,
} FscText;

#define FSC_FIRST_PERSONAL_TEXT FSC_TEXT_PATIENT_NAME

/* The VOI LUT functions of DICOM PS3.3 C.11.2. */
typedef enum
{
  FSC_VOI_LINEAR,
  FSC_VOI_LINEAR_EXACT,
  FSC_VOI_SIGMOID,
} FscVoiFunction;

/* A display window, in rescaled values. */
typedef struct
{
  double centre, width;
  FscVoiFunction function;
} FscVoi;

/* A Modality or VOI LUT. Inputs outside the table take its first or last entry. */
typedef struct
{
  int first;       /* the input of the first entry */
  int bits;        /* of an entry, from 1 to 16 */
  GBytes *entries; /* guint16, at least one */
} FscLut;

/* How floating-point or 32-bit data became 16-bit samples: stored = offset + step * sample. All
 * frames of a file have the same one. */
typedef struct
{
  gboolean present;
  gboolean is_float;
  gboolean exact; /* every value comes back, and `step` is 1: an error bound can be kept */
  double offset, step;
} FscQuantiser;

static inline double
fsc_quantiser_restore (const FscQuantiser *quantiser, double sample)
{
  return quantiser->present ? quantiser->offset + quantiser->step * sample : sample;
}

/* One lossy compression that the pixels have been through. */
typedef struct
{
  double ratio;    /* 0 where unknown */
  char method[17]; /* DICOM's code, such as those below; empty where unknown */
} FscLossyStep;

#define FSC_LOSSY_METHOD_JPEG "ISO_10918_1"
#define FSC_LOSSY_METHOD_JPEG_LS "ISO_14495_1"
#define FSC_LOSSY_METHOD_JPEG_2000 "ISO_15444_1"
#define FSC_LOSSY_METHOD_HTJ2K "ISO_15444_15"
#define FSC_LOSSY_METHOD_FRACTAL "FRACTOSCOPE_IFS"
#define FSC_LOSSY_METHOD_STACK "FRACTOSCOPE_VQ"

/* What it takes to lay frames out again as their NIfTI file had them. */
typedef struct
{
  int slices_per_volume;         /* 0 where the source is not NIfTI */
  int space;                     /* NIfTI's code of the coordinate system */
  gboolean flipped_x, flipped_y; /* the frame was mirrored to stand as radiologists expect */
  double volume_interval_s;
} FscNiftiLayout;

struct FscMeta
{
  char *texts[FSC_N_TEXTS]; /* valid UTF-8, not markup; NULL where absent, never empty */

  double slope, intercept; /* rescaled = slope * stored + intercept, unless there is a LUT */
  FscLut modality_lut;     /* `entries` is NULL where there is none */
  GArray *windows;         /* FscVoi: the file's alternatives, each of a usable width */
  GArray *voi_luts;        /* FscLut */
  gboolean inverted;       /* the lowest value is white */
  FscPadding padding;
  FscQuantiser quantiser;

  FscGeometry geometry;
  double frame_time_ms; /* of a cine loop; 0 otherwise */
  GArray *lossy_steps;  /* FscLossyStep, the earliest first; empty if the pixels were never lossy */

  /* The source's DICOM data set without its pixels: a GBytes for each top-level element, in
   * explicit little-endian. NULL for other sources. Frames of one file share the array. */
  GPtrArray *attributes;
  int source_frame; /* which frame of that data set this is, from 0 */
  FscNiftiLayout nifti;
};

/* Says nothing yet: slope 1, no window, no spacing. */
FscMeta *fsc_meta_new (void);

/* A copy that the caller may change before sharing it. */
FscMeta *fsc_meta_copy (const FscMeta *meta);

/* Both take NULL. */
FscMeta *fsc_meta_ref (FscMeta *meta);
void fsc_meta_unref (FscMeta *meta);

/* `meta` itself, or for NULL a constant that says nothing, so that fields can be read at once. */
const FscMeta *fsc_meta_or_default (const FscMeta *meta);

/* NULL where absent. */
const char *fsc_meta_get_text (const FscMeta *meta, FscText which);

/* Keeps a trimmed copy that is valid UTF-8; NULL or a blank text removes it. */
void fsc_meta_set_text (FscMeta *meta, FscText which, const char *text);

/* Adds a window of the file, unless its width or centre is of no use. */
void fsc_meta_add_window (FscMeta *meta, FscVoi window);

void fsc_meta_add_lossy_step (FscMeta *meta, double ratio, const char *method);

/* The entry for the nearest input that the table has. */
int fsc_lut_look_up (const FscLut *lut, double input);

/* A stored value (see fsc_image_get_stored) after the rescale or the Modality LUT. */
double fsc_meta_rescale (const FscMeta *meta, double stored);

/* The same from a 16-bit sample, through the quantiser where there is one. */
double fsc_meta_rescale_sample (const FscMeta *meta, double sample);

/* The lossy label, such as "Lossy 10:1 JPEG, then 8:1 fractal"; NULL if there is no need of one. */
char *fsc_meta_describe_lossy (const FscMeta *meta);

/* Only what display and measurement need. NULL for NULL. */
FscMeta *fsc_meta_new_stripped (const FscMeta *meta);

/* For a frame that was decoded with loss. A DICOM export is then marked lossy and derived. */
FscMeta *fsc_meta_new_lossy (const FscMeta *meta, double ratio, const char *method);

/* For pixels that were changed in place. `how` is a short sentence, which exports carry. */
FscMeta *fsc_meta_new_derived (const FscMeta *meta, const char *how);

/* For `region` of the frame drawn at `width` by `height` pixels: spacing and position follow, a
 * change of scale ends the padding, and `how` is noted as above. */
FscMeta *fsc_meta_new_resampled (const FscMeta *meta, const FscRect *region, int width, int height,
                                 const char *how);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscMeta, fsc_meta_unref)

G_END_DECLS
