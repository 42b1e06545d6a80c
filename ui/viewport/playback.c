#include "ui/viewport/playback.h"

#include "codec/fractal/player.h"
#include "codec/io/open.h"
#include "ui/study/job.h"

#include <math.h>

#define FIRST_START "grey"
#define START_FROM_FILE "file"

struct _FscPlayback
{
  GObject parent;
  FscViewportModel *model;
  gboolean playing;
  double position, speed;
  int length;
  char *start_name;
  FscImage *start; /* made when it is first needed, unless it is from a file */
  FscJob *start_job;
};

G_DEFINE_FINAL_TYPE (FscPlayback, fsc_playback, G_TYPE_OBJECT)

enum
{
  PROP_PLAYING = 1,
  PROP_POSITION,
  PROP_SPEED,
  PROP_LENGTH,
  PROP_START,
  N_PROPS,
};

static GParamSpec *properties[N_PROPS];

typedef struct
{
  char *path;
  FscImage *image;
} StartLoad;

static void
set_playing (FscPlayback *self, gboolean playing)
{
  if (playing == self->playing)
    return;
  self->playing = playing;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PLAYING]);
}

static void
set_position (FscPlayback *self, double position)
{
  self->position = CLAMP (position, 0, self->length);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_POSITION]);
}

/* Takes `image`, which is NULL for a start that has a name of its own. */
static void
set_start (FscPlayback *self, const char *name, FscImage *image)
{
  g_autofree char *old_name G_GNUC_UNUSED = self->start_name;

  fsc_job_cancel (&self->start_job);
  g_clear_pointer (&self->start, fsc_image_unref);
  self->start_name = g_strdup (name);
  self->start = image;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_START]);
  g_signal_emit_by_name (self, "animation-changed");
  set_position (self, 0);
  fsc_playback_play (self);
}

static void
on_series_changed (FscPlayback *self)
{
  if (!g_str_equal (self->start_name, START_FROM_FILE))
    g_clear_pointer (&self->start, fsc_image_unref);
}

static void
on_slice_changed (FscPlayback *self)
{
  FscSlice *slice = self->model->slice;

  /* Finishing, which smooths the last iterate and brings it within its bound, is a step too. */
  self->length = slice && slice->code && fsc_code_get_n_blocks (slice->code) > 0
                     ? fsc_code_get_summary (slice->code)->iterations + 1
                     : 0;
  self->position = self->length;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LENGTH]);
  fsc_playback_seek (self, self->length);
  g_signal_emit_by_name (self, "animation-changed");
}

static void
fsc_playback_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  FscPlayback *self = FSC_PLAYBACK (object);

  if (id == PROP_PLAYING)
    g_value_set_boolean (value, self->playing);
  else if (id == PROP_LENGTH)
    g_value_set_int (value, self->length);
  else if (id == PROP_START)
    g_value_set_string (value, self->start_name);
  else
    g_value_set_double (value, id == PROP_POSITION ? self->position : self->speed);
}

static void
fsc_playback_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  FscPlayback *self = FSC_PLAYBACK (object);

  if (id == PROP_POSITION)
    fsc_playback_seek (self, g_value_get_double (value));
  else if (id == PROP_SPEED)
    self->speed = g_value_get_double (value);
  else if (id == PROP_START)
    set_start (self, g_value_get_string (value), NULL);
  else if (g_value_get_boolean (value))
    fsc_playback_play (self);
  else
    fsc_playback_pause (self);
}

static void
fsc_playback_dispose (GObject *object)
{
  fsc_job_cancel (&FSC_PLAYBACK (object)->start_job);
  G_OBJECT_CLASS (fsc_playback_parent_class)->dispose (object);
}

static void
fsc_playback_finalize (GObject *object)
{
  FscPlayback *self = FSC_PLAYBACK (object);

  g_object_unref (self->model);
  g_free (self->start_name);
  g_clear_pointer (&self->start, fsc_image_unref);
  G_OBJECT_CLASS (fsc_playback_parent_class)->finalize (object);
}

static void
fsc_playback_class_init (FscPlaybackClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GParamFlags self_notifying = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY;

  object_class->get_property = fsc_playback_get_property;
  object_class->set_property = fsc_playback_set_property;
  object_class->dispose = fsc_playback_dispose;
  object_class->finalize = fsc_playback_finalize;
  properties[PROP_PLAYING] = g_param_spec_boolean ("playing", NULL, NULL, FALSE, self_notifying);
  properties[PROP_POSITION]
      = g_param_spec_double ("position", NULL, NULL, 0, G_MAXDOUBLE, 0, self_notifying);
  properties[PROP_SPEED]
      = g_param_spec_double ("speed", NULL, NULL, 0, G_MAXDOUBLE, 1, G_PARAM_READWRITE);
  properties[PROP_LENGTH]
      = g_param_spec_int ("length", NULL, NULL, 0, G_MAXINT, 0, G_PARAM_READABLE);
  properties[PROP_START] = g_param_spec_string ("start", NULL, NULL, FIRST_START, self_notifying);
  g_object_class_install_properties (object_class, N_PROPS, properties);
  fsc_signals_new (FSC_TYPE_PLAYBACK, "ended animation-changed", G_TYPE_NONE);
}

static void
fsc_playback_init (FscPlayback *self)
{
  self->speed = 1;
  self->start_name = g_strdup (FIRST_START);
}

FscPlayback *
fsc_playback_new (FscViewportModel *model)
{
  FscPlayback *self = g_object_new (FSC_TYPE_PLAYBACK, NULL);

  self->model = g_object_ref (model);
  fsc_follow (model, "series-changed", on_series_changed, self);
  fsc_follow (model, "slice-changed", on_slice_changed, self);
  return self;
}

int
fsc_playback_get_length (FscPlayback *self)
{
  return self->length;
}

double
fsc_playback_get_position (FscPlayback *self)
{
  return self->position;
}

int
fsc_playback_get_iteration (FscPlayback *self, int position)
{
  return position < self->length ? position : FSC_ITERATION_FINISHED;
}

FscImage *
fsc_playback_get_start (FscPlayback *self)
{
  FscSlice *slice = self->model->slice;

  if (!self->start && slice && !g_str_equal (self->start_name, FIRST_START))
    self->start = fsc_start_image_new (self->start_name, &fsc_slice_get_image (slice)->shape);
  return self->start;
}

static gboolean
start_load_work (gpointer data, const FscProgress *progress, GError **error)
{
  StartLoad *load = data;

  load->image = fsc_open_image (load->path, 0, error);
  return load->image != NULL;
}

static void
start_load_done (gpointer owner, gpointer data, const GError *error)
{
  StartLoad *load = data;

  if (error)
    g_signal_emit_by_name (FSC_PLAYBACK (owner)->model->store, "failed", error->message);
  else
    set_start (owner, START_FROM_FILE, g_steal_pointer (&load->image));
}

static void
start_load_free (gpointer data)
{
  StartLoad *load = data;

  g_free (load->path);
  g_clear_pointer (&load->image, fsc_image_unref);
  g_free (load);
}

void
fsc_playback_load_start (FscPlayback *self, const char *path)
{
  static const FscJobKind kind = { start_load_work, start_load_done, start_load_free };
  StartLoad *load = g_new0 (StartLoad, 1);

  load->path = g_strdup (path);
  fsc_job_start (&self->start_job, &kind, self, load);
}

gboolean
fsc_playback_is_playing (FscPlayback *self)
{
  return self->playing;
}

void
fsc_playback_advance (FscPlayback *self, double seconds)
{
  if (!self->playing)
    return;
  /* No iteration is skipped, however slowly the frames come. */
  set_position (self, MIN (self->position + seconds * self->speed, (int)self->position + 1));
  if (self->position < self->length)
    return;
  set_playing (self, FALSE);
  g_signal_emit_by_name (self, "ended");
}

void
fsc_playback_play (FscPlayback *self)
{
  if (self->position >= self->length)
    set_position (self, 0);
  set_playing (self, self->length > 0);
}

void
fsc_playback_pause (FscPlayback *self)
{
  fsc_playback_seek (self, round (self->position));
}

void
fsc_playback_seek (FscPlayback *self, double position)
{
  set_playing (self, FALSE);
  set_position (self, position);
}
