#include "codec/file/numbers.h"

#include <math.h>

void
fsc_put_number (GByteArray *out, guint64 value)
{
  do
    {
      guint8 digit = value % FSC_MORE_DIGITS | (value >= FSC_MORE_DIGITS ? FSC_MORE_DIGITS : 0);

      g_byte_array_append (out, &digit, 1);
      value >>= FSC_DIGIT_BITS;
    }
  while (value > 0);
}

void
fsc_put_signed (GByteArray *out, gint64 value)
{
  fsc_put_number (out, value < 0 ? 2 * (guint64)(-(value + 1)) + 1 : 2 * (guint64)value);
}

void
fsc_put_real (GByteArray *out, double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  fsc_put_number (out, GUINT64_SWAP_LE_BE (bits));
}

FscByteCursor
fsc_byte_cursor_make (GBytes *bytes)
{
  return (FscByteCursor){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
}

void
fsc_take_bytes (FscByteCursor *cursor, void *data, gsize size)
{
  cursor->failed |= size > cursor->left;
  if (cursor->failed || size == 0)
    {
      memset (data, 0, size);
      return;
    }
  memcpy (data, cursor->data, size);
  cursor->data += size;
  cursor->left -= size;
}

guint64
fsc_take_number (FscByteCursor *cursor, guint64 most)
{
  guint64 value = 0;
  guint8 digit = FSC_MORE_DIGITS;

  for (int shift = 0; shift < 64 && digit >= FSC_MORE_DIGITS; shift += FSC_DIGIT_BITS)
    {
      fsc_take_bytes (cursor, &digit, 1);
      value |= (guint64)(digit % FSC_MORE_DIGITS) << shift;
    }
  cursor->failed |= digit >= FSC_MORE_DIGITS || value > most;
  return cursor->failed ? 0 : value;
}

gint64
fsc_take_signed (FscByteCursor *cursor, gint64 most)
{
  guint64 folded = fsc_take_number (cursor, 2 * (guint64)most);

  return folded % 2 ? -(gint64)(folded / 2) - 1 : (gint64)(folded / 2);
}

double
fsc_take_real (FscByteCursor *cursor)
{
  guint64 reversed = fsc_take_number (cursor, G_MAXUINT64), bits = GUINT64_SWAP_LE_BE (reversed);
  double value;

  memcpy (&value, &bits, sizeof value);
  cursor->failed |= !isfinite (value);
  return cursor->failed ? 0 : value;
}
