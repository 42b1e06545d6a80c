/* What is known of a frame beside its pixels. Metadata is filled by whoever makes it, and is
 * read-only and safe to share between threads from then on. Every function here that reads
 * metadata takes NULL for a frame that has none. */
#pragma once

#include "codec/image/geometry.h"
#include "codec/image/graphics.h"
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
  FSC_TEXT_VIEW,       /* of a radiograph or mammogram: "PA", "MLO" */
  FSC_TEXT_BURNED_IN,  /* Burned In Annotation: "YES" or "NO" */
  FSC_TEXT_VOLUME,     /* what tells this frame's volume from the others: "TE 30 ms" */
  FSC_TEXT_NOTICE,     /* sentences, a line each, for whoever opens the series */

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
  FSC_TEXT_STUDY_UID,
  FSC_TEXT_FRAME_OF_REFERENCE_UID,
  FSC_TEXT_MISSING_FILES, /* the names of the files that `n_missing_files` counts */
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

/* Frame = volume * slices + slice. Volumes are time points, echoes, phases or b-values, and
 * channels too: volume = channel * (volumes / channels) + time. */
typedef struct
{
  int slices, volumes, channels;
} FscDimensions;

typedef enum
{
  FSC_COLOURS_NONE,
  FSC_COLOURS_SUPPLEMENTAL, /* stored values from the tables' first input on are colours */
  FSC_COLOURS_PSEUDO,       /* the 256 displayed levels of intensities index the tables */
} FscColourUse;

/* How a grey frame is shown in colour. */
typedef struct
{
  FscColourUse use;
  FscLut tables[3]; /* red, green and blue, unless the use is none */
} FscColourTables;

/* An item of DICOM's Real World Value Mapping (PS3.3 C.7.6.16.2.11). */
typedef struct
{
  double first, last; /* the stored values that it maps */
  double slope, intercept;
  GBytes *table;  /* doubles from `first` on, which take their place; or NULL */
  char units[32]; /* UTF-8; may be empty */
} FscValueMapping;

/* How the frames were cut from, or joined out of, those that a DICOM file stores. */
typedef enum
{
  FSC_TILING_NONE,
  FSC_TILING_MOSAIC, /* `source_frame` counts the tiles of a Siemens mosaic */
  FSC_TILING_SLIDE,  /* the frame is all tiles of a slide */
} FscTiling;

/* What a colour frame held before it became RGB; see codec/image/stored.h. */
typedef enum
{
  FSC_UNCONVERTED_NONE,
  FSC_UNCONVERTED_INDICES,
  FSC_UNCONVERTED_YBR,
  FSC_UNCONVERTED_YBR_422, /* the same, where two pixels shared their chroma */
} FscUnconverted;

typedef enum
{
  FSC_HEADER_NONE,
  FSC_HEADER_NIFTI,
  FSC_HEADER_TIFF,
  FSC_HEADER_PALETTE, /* of a PNG or BMP file */
} FscHeaderFormat;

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
  FscTiling tiling;
  FscUnconverted unconverted;
  GBytes *unconverted_residual; /* or NULL */
  const char *colour_model; /* a static name, where the source's is not grey or RGB; never packed */

  FscNiftiLayout nifti;
  FscHeaderFormat header_format;
  GBytes *header; /* what that format's writer needs to repeat the source's header, or NULL */

  FscDimensions dimensions; /* of the series that it came from; all 0 for a plain run of frames */
  int n_missing_files;      /* of that series, which could not be read */

  FscSourceGrid grid;
  GArray *overlays; /* FscOverlayPlane */
  FscShutter shutter;
  GArray *ultrasound_regions; /* FscUltrasoundRegion */
  FscColourTables colours;

  GArray *value_mappings; /* FscValueMapping */
  double suv_factor;      /* from a rescaled value to SUV by body weight; 0 where unknown */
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

/* Appends a sentence to FSC_TEXT_NOTICE. */
void fsc_meta_add_notice (FscMeta *meta, const char *sentence);

/* Forgets the source's attributes and header, and all that only serves to write them again. */
void fsc_meta_forget_source (FscMeta *meta);

/* For pixels on a grid that is no crop or scale of the source's: forgets overlays, shutters,
 * ultrasound regions and dimensions. */
void fsc_meta_forget_grid (FscMeta *meta);

/* The entry for the nearest input that the table has. */
int fsc_lut_look_up (const FscLut *lut, double input);

/* A stored value (see fsc_image_get_stored) after the rescale or the Modality LUT. */
double fsc_meta_rescale (const FscMeta *meta, double stored);

/* The same from a 16-bit sample, through the quantiser where there is one. */
double fsc_meta_rescale_sample (const FscMeta *meta, double sample);

/* Whether both turn every stored value into the same rescaled one. */
gboolean fsc_meta_has_rescale_of (const FscMeta *meta, const FscMeta *other);

/* What a probe reads: a stored value through the Real World Value Mapping, else as SUV, else
 * rescaled. `units` is lent, and NULL where they are unknown. */
double fsc_meta_get_real_value (const FscMeta *meta, double stored, const char **units);

/* The geometry that is true between two points of the frame, which count from its top left corner.
 * With ultrasound regions its spacing is that of the one that holds both, or none. */
FscGeometry fsc_meta_get_geometry_between (const FscMeta *meta, double x0, double y0, double x1,
                                           double y1);

/* Side and view, such as "L MLO"; NULL where neither is known. */
char *fsc_meta_describe_view (const FscMeta *meta);

/* Whether there is an overlay plane for the user to switch. */
gboolean fsc_meta_has_overlays (const FscMeta *meta);

/* Adds the steps of a text that begins with the label below, and returns what follows it. */
const char *fsc_meta_parse_lossy (FscMeta *meta, const char *text);

/* The lossy label, such as "Lossy 10:1 JPEG, then 8:1 fractal"; NULL if there is no need of one. */
char *fsc_meta_describe_lossy (const FscMeta *meta);

/* Only what display and measurement need; overlays may hold names, and go too. NULL for NULL. */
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
