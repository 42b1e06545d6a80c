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

/* Appends a sentence for the user to "notices". */
void fsc_result_add_notice (JsonObject *result, const char *notice);

/* Lent; NULL where there are none. */
JsonArray *fsc_result_get_notices (JsonObject *result);

char *fsc_result_format_json (JsonObject *result);

/* A line for each value and notice. Other arrays are too long for a table, and are left out. */
char *fsc_result_format_table (JsonObject *result);

/* One value of the table. */
char *fsc_result_format_value (JsonNode *value);

/* `text` with its control characters spelt out, so that it cannot steer a terminal. */
char *fsc_make_printable (const char *text);

G_END_DECLS
