/* One export, with all that it needs, so that a worker can carry it out. Every file is written
 * atomically. */
#pragma once

#include "codec/fractal/code.h"
#include "codec/image/display.h"
#include "codec/io/export.h"

#include <cairo.h>

G_BEGIN_DECLS

typedef enum
{
  FSC_SUBJECT_SLICE,
  FSC_SUBJECT_SERIES,
  FSC_SUBJECT_MAGNIFIED,
  FSC_SUBJECT_CONVERGENCE, /* to .png or .gif, or with no ending to a folder of numbered PNGs */
  FSC_SUBJECT_VIEW,
  FSC_N_SUBJECTS,
} FscSubject;

/* Owns its members. Each subject reads only those that it needs. */
typedef struct
{
  FscSubject subject;
  char *path;
  FscOverwrite overwrite;
  char **inputs;     /* files that must not be overwritten */
  gboolean personal; /* patient details are wanted */
  gboolean windowed; /* a still becomes the 8 bits that `display` gives */
  gboolean resample; /* a series is put on an even grid */
  FscContext *context;

  FscImage *image;
  FscSeries *series;

  FscRect region; /* to magnify */
  double scale;

  FscCode *code;
  FscImage *start;    /* or NULL */
  GArray *iterations; /* int: what fsc_player_get_image () takes for each frame */
  FscDisplay display;

  cairo_surface_t *view;

  char *notices; /* afterwards: what the user should know of the file, or NULL */
} FscExportRequest;

void fsc_export_request_free (FscExportRequest *request);

gboolean fsc_export_request_run (FscExportRequest *request, const FscProgress *progress,
                                 GError **error);

/* Two of the subjects, for fsc_export_request_run (). */
FscImage *fsc_export_request_magnify (const FscExportRequest *request, const FscProgress *progress,
                                      GError **error);
gboolean fsc_export_request_animation (const FscExportRequest *request, const FscProgress *progress,
                                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscExportRequest, fsc_export_request_free)

G_END_DECLS
