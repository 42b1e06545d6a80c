/* The options that a file records. */
#pragma once

#include "codec/base/options.h"
#include "codec/file/numbers.h"

G_BEGIN_DECLS

void fsc_put_settings (GByteArray *out, const FscEncodeOptions *settings);

/* Leaves the fields that are not recorded here as they are: the codec, and `fall_back`. */
void fsc_take_settings (FscByteCursor *cursor, FscEncodeOptions *settings);

/* Whether both ask for the same file. */
gboolean fsc_settings_equal (const FscEncodeOptions *a, const FscEncodeOptions *b);

G_END_DECLS
