#include "codec/io/tiff-stream.h"

static _Thread_local char latest_error[256];

G_GNUC_PRINTF (2, 0)
static void
on_error (const char *module, const char *format, va_list arguments)
{
  g_vsnprintf (latest_error, sizeof latest_error, format, arguments);
  for (char *c = latest_error; *c; c++)
    if (!g_ascii_isprint (*c))
      *c = '?';
}

static tmsize_t
on_read (thandle_t stream, void *data, tmsize_t size)
{
  return fread (data, 1, size, stream);
}

static tmsize_t
on_write (thandle_t stream, void *data, tmsize_t size)
{
  return fwrite (data, 1, size, stream);
}

static toff_t
on_seek (thandle_t stream, toff_t offset, int whence)
{
  return fseeko (stream, offset, whence) == 0 ? ftello (stream) : -1;
}

static int
on_close (thandle_t stream)
{
  return 0;
}

static toff_t
on_size (thandle_t stream)
{
  toff_t position = on_seek (stream, 0, SEEK_CUR);
  toff_t size = on_seek (stream, 0, SEEK_END);

  on_seek (stream, position, SEEK_SET);
  return size;
}

TIFF *
fsc_tiff_open_stream (FILE *stream, const char *mode)
{
  static gsize handlers_set;

  if (g_once_init_enter (&handlers_set))
    {
      TIFFSetErrorHandler (on_error);
      TIFFSetWarningHandler (NULL);
      g_once_init_leave (&handlers_set, TRUE);
    }
  g_strlcpy (latest_error, "no cause given", sizeof latest_error);
  return TIFFClientOpen ("TIFF", mode, stream, on_read, on_write, on_seek, on_close, on_size, NULL,
                         NULL);
}

const char *
fsc_tiff_get_error (void)
{
  return latest_error;
}
