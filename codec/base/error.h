/* The errors that a file, a user or a driver can cause. Cancellation is G_IO_ERROR_CANCELLED. */
#pragma once

#include "codec/base/portable.h"

G_BEGIN_DECLS

#define FSC_ERROR (fsc_error_quark ())

typedef enum
{
  FSC_ERROR_DAMAGED,       /* cut, altered or inconsistent data */
  FSC_ERROR_UNSUPPORTED,   /* sound data of a kind that is not read or written */
  FSC_ERROR_NO_IMAGE,      /* a file or folder that holds no image */
  FSC_ERROR_LIMIT,         /* beyond codec/base/limits.h */
  FSC_ERROR_REQUEST,       /* settings that this input cannot meet */
  FSC_ERROR_DEVICE,        /* no CUDA device, or a failed CUDA call */
  FSC_ERROR_DEVICE_MEMORY, /* the device ran out of memory; the CPU may still do the work */
} FscError;

GQuark fsc_error_quark (void);

/* Sets `error` and returns FALSE, so that a failure is one statement. */
gboolean fsc_fail (GError **error, FscError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Puts the name of a file before the message of an error; takes NULL for either. */
void fsc_error_name_file (GError **error, const char *path);

/* Whether the CPU might do the work that failed so. */
static inline gboolean
fsc_error_is_from_device (const GError *error)
{
  return g_error_matches (error, FSC_ERROR, FSC_ERROR_DEVICE)
         || g_error_matches (error, FSC_ERROR, FSC_ERROR_DEVICE_MEMORY);
}

G_END_DECLS
