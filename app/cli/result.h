/* What a command tells is one JSON object, which is printed as it is or as a table. */
#pragma once

#include "codec/image/image.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Bytes that are no UTF-8, as in some file names, become U+FFFD. NULL sets nothing. */
void fsc_result_set_text (JsonObject *result, const char *key, const char *text);

/* A whole number is written as one. JSON has no infinity, so that becomes null. */
void fsc_result_set_number (JsonObject *result, const char *key, double number);

/* Width, height, frames and channels. */
void fsc_result_set_size (JsonObject *result, const FscShape *shape, int frames);

/* Appends a sentence for the user to "notices", unless it is there. */
void fsc_result_add_notice (JsonObject *result, const char *notice);

/* The same for each of `notices`. Takes them. */
void fsc_result_take_notices (JsonObject *result, GStrv notices);

/* Repeats the notices of `row` in `result`, after the name of `path`. */
void fsc_result_pass_up_notices (JsonObject *result, JsonObject *row, const char *path);

/* An array of texts; a table has a line for each. */
void fsc_result_set_list (JsonObject *result, const char *key, const GPtrArray *texts);

/* Lent; NULL where there are none. */
JsonArray *fsc_result_get_notices (JsonObject *result);

char *fsc_result_format_json (JsonObject *result);

/* A line for each value and notice, and each text of a list whose key ends in "_files". Other
 * arrays are left out. */
char *fsc_result_format_table (JsonObject *result);

/* One value of the table. */
char *fsc_result_format_value (JsonNode *value);

/* `text` with its control characters spelt out, so that it cannot steer a terminal. */
char *fsc_make_printable (const char *text);

G_END_DECLS
