/* The character sets of PS3.3 C.12.1.1.2. DCMTK cannot convert the Japanese ones with the C
 * library's iconv, so text is cut at its ISO 2022 escapes here and each run goes to g_convert. */
#include "codec/io/dicom/values.h"

#define ESCAPE '\x1b'
#define HIGH_BIT 0x80
#define EUC_SUPPLEMENT_PREFIX '\x8f'

/* What the bytes below 128 stand for. */
typedef enum
{
  LOW_ASCII,
  LOW_KANJI,
  LOW_KANJI_SUPPLEMENT,
} LowSet;

/* What the bytes from 128 up stand for. The first is the default: strictly there is none, but files
 * that name no set are Latin-1 in practice. */
static const struct
{
  const char *term_ending, *escape, *encoding;
} high_sets[] = {
  { "IR 100", "-A", "ISO-8859-1" }, { "IR 101", "-B", "ISO-8859-2" },
  { "IR 109", "-C", "ISO-8859-3" }, { "IR 110", "-D", "ISO-8859-4" },
  { "IR 144", "-L", "ISO-8859-5" }, { "IR 127", "-G", "ISO-8859-6" },
  { "IR 126", "-F", "ISO-8859-7" }, { "IR 138", "-H", "ISO-8859-8" },
  { "IR 148", "-M", "ISO-8859-9" }, { "IR 203", "-b", "ISO-8859-15" },
  { "IR 166", "-T", "TIS-620" },    { "IR 13", ")I", "CP932" },
  { "IR 149", "$)C", "EUC-KR" },    { "IR 58", "$)A", "GB2312" },
  { "IR 192", NULL, "UTF-8" },      { "GB18030", NULL, "GB18030" },
  { "GBK", NULL, "GBK" },
};

static const struct
{
  const char *escape;
  LowSet set;
} low_sets[] = {
  { "(B", LOW_ASCII },
  { "(J", LOW_ASCII },
  { "$B", LOW_KANJI },
  { "$(D", LOW_KANJI_SUPPLEMENT },
};

typedef struct
{
  LowSet low;
  const char *encoding;
} Sets;

/* That of the first term that names one. */
static const char *
find_first_encoding (const char *character_set)
{
  g_auto (GStrv) terms = g_strsplit (character_set ? character_set : "", "\\", -1);

  for (char **term = terms; *term; term++)
    for (gsize i = 0; i < G_N_ELEMENTS (high_sets); i++)
      if (g_str_has_suffix (g_strdelimit (g_strstrip (*term), "_", ' '), high_sets[i].term_ending))
        return high_sets[i].encoding;
  return high_sets[0].encoding;
}

/* `text` follows an escape character. Returns the length of the sequence, 0 if it is unknown. */
static gsize
follow_escape (const char *text, Sets *sets)
{
  for (gsize i = 0; i < G_N_ELEMENTS (low_sets); i++)
    if (g_str_has_prefix (text, low_sets[i].escape))
      {
        sets->low = low_sets[i].set;
        return strlen (low_sets[i].escape);
      }
  for (gsize i = 0; i < G_N_ELEMENTS (high_sets); i++)
    if (high_sets[i].escape && g_str_has_prefix (text, high_sets[i].escape))
      {
        sets->encoding = high_sets[i].encoding;
        return strlen (high_sets[i].escape);
      }
  return 0;
}

/* Kanji become EUC-JP, which is the same pairs of bytes with their high bits set. */
static void
append_run (GString *result, const char *text, gsize length, const Sets *sets)
{
  g_autoptr (GString) run = g_string_new_len (text, sets->low == LOW_ASCII ? length : 0);

  for (gsize i = 0; sets->low != LOW_ASCII && i < length; i++)
    {
      if (sets->low == LOW_KANJI_SUPPLEMENT && i % 2 == 0)
        g_string_append_c (run, EUC_SUPPLEMENT_PREFIX);
      g_string_append_c (run, (char)(text[i] | HIGH_BIT));
    }

  g_autofree char *converted
      = g_convert (run->str, run->len, "UTF-8", sets->low == LOW_ASCII ? sets->encoding : "EUC-JP",
                   NULL, NULL, NULL);
  g_autofree char *valid = g_utf8_make_valid (converted ? converted : run->str, -1);

  g_string_append (result, valid);
}

char *
fsc_dicom_decode_text (const char *text, const char *character_set)
{
  if (g_str_is_ascii (text) && !strchr (text, ESCAPE))
    return g_strdup (text);

  Sets sets = { LOW_ASCII, find_first_encoding (character_set) };
  GString *result = g_string_new (NULL);

  while (*text)
    {
      gsize length = strcspn (text, (const char[]){ ESCAPE, '\0' });

      append_run (result, text, length, &sets);
      text += length;
      if (*text == ESCAPE)
        text += 1 + follow_escape (text + 1, &sets);
    }
  return g_string_free (result, FALSE);
}
