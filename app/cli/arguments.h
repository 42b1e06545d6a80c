/* The values of options, read strictly and the same in every locale. `text` is NULL for an option
 * that was not given, which leaves `value` as it is. Errors are G_OPTION_ERRORs: bad usage. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* Sets `error` and returns FALSE. */
gboolean fsc_fail_usage (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Whether `text` is exactly `count` finite numbers. */
gboolean fsc_split_numbers (const char *text, const char *separator, guint count, double *numbers);

gboolean fsc_parse_whole (const char *option, const char *text, int least, int most, int *value,
                          GError **error);

/* Above 0, and at most `most`. */
gboolean fsc_parse_positive (const char *option, const char *text, double most, double *value,
                             GError **error);

/* The index of `text` in `choices`, which ends with NULL. */
gboolean fsc_parse_choice (const char *option, const char *text, const char *const *choices,
                           int *value, GError **error);

/* X,Y,W,H */
gboolean fsc_parse_rect (const char *option, const char *text, FscRect *value, GError **error);

/* C,W */
gboolean fsc_parse_window (const char *text, double *centre, double *width, GError **error);

/* K/N, with K from 1 to N. */
gboolean fsc_parse_shard (const char *text, int *shard, int *shards, GError **error);

G_END_DECLS
