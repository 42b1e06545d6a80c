#include "codec/version-1/bounded/section.h"

#include "codec/version-1/bounded/quantiser.h"
#include "codec/version-1/bounded/residual.h"

#include <stdlib.h>

#define BORDER FSC_STENCIL_REACH
#define UNIT FSC_PREDICTION_UNIT

/* A column's spread is a running mean of the sizes of its errors, times this. */
#define COLUMN_GAIN 8

/* Above this spread, over three columns, equal neighbours are taken for chance. */
#define CALM_SPREAD (3 * UNIT)

typedef enum
{
  MODE_PREDICTED, /* errors of the least-squares prediction */
  MODE_ANCHORED,  /* errors of the attractor itself, which stays as it is wherever it may */
  MODE_PLAIN,     /* no model at all, for noise */
  MODE_COUNT,
} Mode;

/* The planes of a section, each with a border. */
enum
{
  PLANE_CODED,                           /* ranks; one plane a channel, in the order of coding */
  PLANE_ATTRACTOR = FSC_ATTRACTOR_PLANE, /* its ranks in the channel being coded */
  PLANE_ERROR,                           /* of that channel's predictions, in their unit */
  PLANE_COUNT,
};

typedef struct
{
  const FscV1Layer *layer;
  FscRect area;
  Mode mode;
  int tolerance; /* in ranks, outside the protected region */
  int stride, plane_size;
  gint32 *planes;
  FscCoder *coder;
  FscV1ResidualModels *models;
  FscV1Predictor *predictor;
  int *column_spreads;
  FscModel repeats[8], above_padding;
} Section;

/* One sample on its way through the coder. */
typedef struct
{
  gint32 *coded;
  const gint32 *attractor;
  gint32 *error;
  int x;
  int tolerance;
} Sample;

static void
section_init (Section *section, const FscV1Layer *layer, const FscRect *area)
{
  int stride = area->width + 2 * BORDER, plane_size = stride * (area->height + 2 * BORDER);

  *section = (Section){
    .layer = layer,
    .area = *area,
    .tolerance = fsc_levels_get_tolerance (layer->levels, MAX (layer->bound->max_error, 0)),
    .stride = stride,
    .plane_size = plane_size,
    .planes = g_new (gint32, (gsize)PLANE_COUNT * plane_size),
  };
}

static void
section_clear (Section *section)
{
  g_free (section->planes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Section, section_clear)

static gint32 *
get_row (const Section *section, int plane, int y)
{
  return section->planes + (gsize)plane * section->plane_size
         + (gsize)(y + BORDER) * section->stride + BORDER;
}

/* Where row `y` of the section starts in a plane of the frame. */
static gsize
get_frame_offset (const Section *section, int y)
{
  return (gsize)(section->area.y + y) * section->layer->frame->shape.width + section->area.x;
}

static gboolean
is_skipped (const Section *section, gsize offset)
{
  return section->layer->bound->skip && section->layer->bound->skip[offset];
}

/* Green goes first, since it says most about the other two. */
static int
get_channel (const Section *section, int turn)
{
  return section->layer->frame->shape.channels == 1 || turn == 2 ? turn : 1 - turn;
}

static void
fill_right (gint32 *row, int width)
{
  for (int i = 0; i < BORDER; i++)
    row[width + i] = row[width - 1];
}

/* Repeats the first and the last row of a finished plane. */
static void
fill_border (const Section *section, int plane)
{
  int height = section->area.height;

  memcpy (get_row (section, plane, -1) - BORDER, get_row (section, plane, 0) - BORDER,
          section->stride * sizeof (gint32));
  memcpy (get_row (section, plane, height) - BORDER, get_row (section, plane, height - 1) - BORDER,
          section->stride * sizeof (gint32));
}

static void
load_attractor (const Section *section, int channel)
{
  const gint32 *values = fsc_image_get_plane (section->layer->frame, channel);

  for (int y = 0; y < section->area.height; y++)
    {
      gint32 *row = get_row (section, PLANE_ATTRACTOR, y);
      gsize offset = get_frame_offset (section, y);

      for (int x = 0; x < section->area.width; x++)
        row[x] = fsc_levels_get_rank (section->layer->levels, values[offset + x]);
      row[-1] = row[0];
      fill_right (row, section->area.width);
    }
  fill_border (section, PLANE_ATTRACTOR);
}

static inline int
get_sign_class (int error)
{
  return 1 + (error > UNIT / 2) - (error < -UNIT / 2);
}

static inline int
get_sign_pattern (const gint32 *error, int stride, int direction)
{
  const gint32 *above = error - stride;

  return 27 * get_sign_class (error[-1] * direction) + 9 * get_sign_class (above[0] * direction)
         + 3 * get_sign_class (above[-1] * direction) + get_sign_class (above[1] * direction);
}

/* The size of error to expect, from three rings of the errors so far. */
static inline int
get_spread (const gint32 *error, int stride, const int *columns)
{
  const gint32 *above = error - stride, *higher = above - stride;
  int corners = abs (above[-1]) + abs (above[1]);
  int near = (3 * (abs (error[-1]) + abs (above[0])) + corners) / 8;
  int middle = (corners + abs (error[-2]) + abs (above[-2]) + abs (above[2]) + abs (higher[-1])
                + abs (higher[0]) + abs (higher[1]))
               / 8;
  int far = columns[-1];

  for (int i = -BORDER; i <= BORDER; i++)
    far += columns[i];
  return (5 * near + 4 * middle + 7 * (far / (8 * COLUMN_GAIN))) / 16;
}

static inline void
code_modelled (Section *section, const Sample *sample)
{
  int top = section->layer->levels->count - 1;
  gboolean predicted = section->mode == MODE_PREDICTED;
  int guess = predicted ? fsc_v1_predictor_predict (section->predictor, sample->coded, sample->x)
                        : *sample->attractor * UNIT;
  int prediction = fsc_clamp (guess, 0, top * UNIT);
  int spread = get_spread (sample->error, section->stride, section->column_spreads + sample->x);
  FscV1Quantiser quantiser = fsc_v1_quantiser_make (prediction, sample->tolerance, top);
  FscV1ResidualContext context = {
    .spread = spread / quantiser.step,
    .lean = sample->tolerance ? 0 : abs (prediction - quantiser.centre * UNIT) / FSC_LEANS,
    .brightness = quantiser.centre * FSC_BRIGHTNESSES / (top + 1),
    .left_place = fsc_v1_quantiser_get_place (&quantiser, sample->coded[-1]),
    .above_place = fsc_v1_quantiser_get_place (&quantiser, sample->coded[-section->stride]),
    .signs = get_sign_pattern (sample->error, section->stride, quantiser.direction),
  };
  int place = fsc_v1_residual_code (section->models, section->coder, &context);

  *sample->coded = fsc_v1_quantiser_get_rank (&quantiser, place);
  *sample->error = *sample->coded * UNIT - prediction;
  if (predicted)
    fsc_v1_predictor_learn (section->predictor, sample->coded, spread + UNIT * sample->tolerance);
}

/* Amid equal neighbours, one bit says whether the sample repeats them. */
static inline gboolean
code_repeat (Section *section, const Sample *sample)
{
  const gint32 *above = sample->coded - section->stride, *higher = above - section->stride;
  const int *columns = section->column_spreads + sample->x;
  int left = sample->coded[-1];

  if (columns[-1] + columns[0] + columns[1] > CALM_SPREAD || sample->coded[-2] != left
      || above[-1] != left || above[0] != left || above[1] != left || above[2] != left
      || higher[0] != left)
    return FALSE;

  int context = (above[3] == left) + 2 * (sample->coded[-3] == left) + 4 * (higher[2] == left);

  *sample->coded = left;
  *sample->error = 0;
  return fsc_coder_bit (section->coder, &section->repeats[context], 0);
}

static void
code_plain (Section *section, const Sample *sample)
{
  int top = section->layer->levels->count - 1, step = 2 * sample->tolerance + 1;
  int steps = fsc_coder_uniform (section->coder, top / step + 1, 0);

  *sample->coded = MIN (steps * step + sample->tolerance, top);
  *sample->error = 0;
}

/* A sample that came out as padding moves to the edge of the padding on its original's side, which
 * is nearer to the original. */
static void
leave_padding (Section *section, const Sample *sample)
{
  const FscLevels *levels = section->layer->levels;
  const FscPadding *padding = &section->layer->frame->padding;
  int value = levels->values[*sample->coded];

  if (value < padding->lowest || value > padding->highest)
    return;

  int above = fsc_coder_bit (section->coder, &section->above_padding, 0);

  *sample->coded = fsc_levels_get_rank (levels, above ? padding->highest + 1 : padding->lowest - 1);
}

static inline void
code_sample (Section *section, const Sample *sample)
{
  if (section->mode == MODE_PLAIN)
    code_plain (section, sample);
  else if (section->mode == MODE_ANCHORED || !code_repeat (section, sample))
    code_modelled (section, sample);
  if (sample->tolerance && section->layer->bound->skip && section->layer->frame->padding.present)
    leave_padding (section, sample);
}

static gboolean
is_protected (const Section *section, int x, int y)
{
  const FscRect *protect = &section->layer->bound->protect;

  return (guint)(section->area.x + x - protect->x) < (guint)protect->width
         && (guint)(section->area.y + y - protect->y) < (guint)protect->height;
}

/* The first row has nothing above it, so there the rows above repeat its latest sample. */
static void
fill_above (const Section *section, gint32 *sample, int value)
{
  for (int y = 1; y <= BORDER; y++)
    for (int x = -BORDER; x <= BORDER; x++)
      sample[x - y * section->stride] = value;
}

static void
code_row (Section *section, int turn, int y)
{
  gsize offset = get_frame_offset (section, y);
  Sample sample = { get_row (section, PLANE_CODED + turn, y), get_row (section, PLANE_ATTRACTOR, y),
                    get_row (section, PLANE_ERROR, y) };

  for (int i = 1; i <= BORDER; i++)
    sample.coded[-i] = y ? sample.coded[-section->stride] : *sample.attractor;
  for (; sample.x < section->area.width;
       sample.x++, sample.coded++, sample.attractor++, sample.error++)
    {
      int *spread = &section->column_spreads[sample.x];

      if (y == 0)
        fill_above (section, sample.coded, sample.coded[-1]);
      if (is_skipped (section, offset + sample.x))
        {
          *sample.coded = sample.coded[-section->stride];
          continue;
        }
      sample.tolerance = is_protected (section, sample.x, y) ? 0 : section->tolerance;
      code_sample (section, &sample);
      *spread += (COLUMN_GAIN * abs (*sample.error) - *spread) >> 2;
    }
  fill_right (get_row (section, PLANE_CODED + turn, y), section->area.width);
  fsc_v1_predictor_end_row (section->predictor);
}

static void
code_channel (Section *section, int turn)
{
  FscV1Stencil stencil;

  fsc_v1_stencil_init (&stencil, turn, section->stride, section->plane_size);

  g_autoptr (FscV1Predictor) predictor = fsc_v1_predictor_new (&stencil, section->area.width);
  g_autofree int *column_spreads = g_new0 (int, section->stride);

  section->predictor = predictor;
  section->column_spreads = column_spreads + BORDER;
  load_attractor (section, get_channel (section, turn));
  memset (get_row (section, PLANE_ERROR, -BORDER) - BORDER, 0,
          section->plane_size * sizeof (gint32));
  for (int y = 0; y < section->area.height; y++)
    {
      if (fsc_progress_is_cancelled (section->layer->progress)
          || fsc_coder_has_overrun (section->coder))
        return;
      code_row (section, turn, y);
    }
  fill_border (section, PLANE_CODED + turn);
}

/* FALSE where it stopped early. */
static gboolean
code_section (Section *section, FscCoder *coder)
{
  g_autoptr (FscV1ResidualModels) models = fsc_v1_residual_models_new ();

  section->coder = coder;
  section->models = models;
  section->mode = fsc_coder_uniform (coder, MODE_COUNT, 0);
  fsc_models_init (section->repeats, G_N_ELEMENTS (section->repeats));
  fsc_models_init (&section->above_padding, 1);
  for (int turn = 0; turn < section->layer->frame->shape.channels; turn++)
    code_channel (section, turn);
  return !fsc_progress_is_cancelled (section->layer->progress) && !fsc_coder_has_overrun (coder);
}

static void
store_section (const Section *section)
{
  FscImage *frame = section->layer->frame;

  for (int turn = 0; turn < frame->shape.channels; turn++)
    for (int y = 0; y < section->area.height; y++)
      {
        const gint32 *ranks = get_row (section, PLANE_CODED + turn, y);
        gint32 *values = fsc_image_get_plane (frame, get_channel (section, turn));
        gsize offset = get_frame_offset (section, y);

        for (int x = 0; x < section->area.width; x++)
          if (!is_skipped (section, offset + x))
            values[offset + x] = section->layer->levels->values[ranks[x]];
      }
}

gboolean
fsc_v1_section_decode (const FscV1Layer *layer, const FscRect *area, const guint8 *bytes,
                       gsize size)
{
  g_auto (Section) section;
  FscCoder coder;

  section_init (&section, layer, area);
  fsc_coder_init_reader (&coder, bytes, size);
  if (!code_section (&section, &coder))
    return FALSE;
  store_section (&section);
  return TRUE;
}
