#include "ui/export/animation.h"

typedef struct
{
  const FscAnimation *animation;
  GSubprocess *ffmpeg;
} Writer;

/* Slide programs play H.264 only in 4:2:0, and assume the colours of BT.709. */
static gpointer
open_video (const FscAnimation *animation, GError **error)
{
  g_autofree char *program = g_find_program_in_path ("ffmpeg");

  if (!program)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                           "Writing video needs the ffmpeg program, which is not installed. "
                           "Install it, or choose animated PNG, GIF or frames");
      return NULL;
    }

  g_autofree char *options = g_strdup_printf (
      "-loglevel error -y -f rawvideo -pixel_format %s -video_size %dx%d -framerate %d -i - "
      "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 "
      "-color_trc bt709 -c:v libx264 -preset veryfast -crf 16 -movflags +faststart -f mp4",
      G_BYTE_ORDER == G_LITTLE_ENDIAN ? "bgr0" : "0rgb", animation->width, animation->height,
      animation->rate);
  g_autofree char *output
      = g_strconcat ("file:", fsc_atomic_file_get_temporary_path (animation->file), NULL);
  g_auto (GStrv) words = g_strsplit (options, " ", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **)words);
  g_strv_builder_add (builder, output);

  g_auto (GStrv) arguments = g_strv_builder_end (builder);
  Writer writer = {
    animation,
    g_subprocess_newv ((const char *const *)arguments,
                       G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error),
  };

  return writer.ffmpeg ? g_memdup2 (&writer, sizeof writer) : NULL;
}

static gboolean
finish_video (gpointer data, GError **error)
{
  Writer *writer = data;
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  g_autoptr (GBytes) said = NULL;

  if (!g_subprocess_communicate (writer->ffmpeg, nothing, NULL, NULL, &said, error))
    return FALSE;
  if (g_subprocess_get_successful (writer->ffmpeg))
    return TRUE;

  g_autofree char *reason
      = g_bytes_get_size (said) == 0
            ? g_strdup ("it stopped without a message")
            : g_utf8_make_valid (g_bytes_get_data (said, NULL), (gssize)g_bytes_get_size (said));

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "ffmpeg could not write the video: %s",
               g_strstrip (reason));
  return FALSE;
}

static gboolean
add_to_video (gpointer data, cairo_surface_t *image, int frames, GError **error)
{
  Writer *writer = data;
  gsize size = sizeof (guint32) * writer->animation->width * writer->animation->height;
  g_autoptr (GError) broken = NULL;

  for (int i = 0; !broken && i < frames; i++)
    g_output_stream_write_all (g_subprocess_get_stdin_pipe (writer->ffmpeg),
                               fsc_animation_get_pixels (image), size, NULL, NULL, &broken);
  if (!broken)
    return TRUE;
  /* What ffmpeg says is of more use than a broken pipe. */
  if (finish_video (writer, error))
    g_propagate_error (error, g_steal_pointer (&broken));
  return FALSE;
}

/* It must have ended before its temporary file is removed, or it could make that again. */
static void
free_video (gpointer data)
{
  Writer *writer = data;

  g_subprocess_force_exit (writer->ffmpeg);
  g_subprocess_wait (writer->ffmpeg, NULL, NULL);
  g_object_unref (writer->ffmpeg);
  g_free (writer);
}

const FscAnimationFormat fsc_animation_video
    = { FALSE, open_video, add_to_video, finish_video, free_video };
