#include "codec/fractal/survey.h"

typedef struct
{
  FscSurvey *survey;
  int (*ranges)[2]; /* the lowest and highest value of each band */
} Measuring;

/* A block's energy is that of its quarters, plus that of their means about its own. */
FSC_INLINE FscCandidate
join (int a, int b, int c, int d, float inner_energy, int level)
{
  float across = a - b + c - d, down = a + b - c - d, twist = a - b - c + d;
  float between = (across * across + down * down + twist * twist) / 4;

  return (FscCandidate){ (a + b + c + d + 2) >> 2,
                         inner_energy + between * (1 << 2 * (level - 1)) };
}

static void
measure_band (int band, gpointer data)
{
  const Measuring *job = data;
  const FscSurvey *survey = job->survey;
  gsize width = survey->layout->width;
  int top = band * FSC_BAND_ROWS, bottom = MIN (top + FSC_BAND_ROWS, survey->layout->height);
  int low = FSC_WORK_MAX, high = 0;

  for (gsize i = top * width; i < bottom * width; i++)
    {
      low = MIN (low, survey->canvas[i]);
      high = MAX (high, survey->canvas[i]);
    }
  job->ranges[band][0] = low;
  job->ranges[band][1] = high;

  for (int y = top; y < bottom; y += 2)
    {
      const gint32 *upper = survey->canvas + y * width, *lower = upper + width;
      FscCandidate *out = fsc_survey_locate (survey, 0, y, 1);

      for (gsize i = 0; i < width / 2; i++)
        out[i] = join (upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1], 0, 1);
    }
  for (int level = 2; level <= survey->layout->root_level; level++)
    for (int y = top; y + (1 << level) <= bottom; y += 1 << level)
      {
        const FscCandidate *a = fsc_survey_locate (survey, 0, y, level - 1);
        const FscCandidate *b = a + (width >> (level - 1));
        FscCandidate *out = fsc_survey_locate (survey, 0, y, level);

        for (gsize i = 0; i < width >> level; i++, a += 2, b += 2)
          out[i] = join (a[0].mean, a[1].mean, b[0].mean, b[1].mean,
                         a[0].energy + a[1].energy + b[0].energy + b[1].energy, level);
      }
}

gboolean
fsc_survey_init (FscSurvey *survey, const gint32 *canvas, const FscLayout *layout,
                 FscContext *context, GError **error)
{
  g_autofree gpointer ranges = g_new (int, 2 * (gsize)fsc_layout_count_bands (layout));
  Measuring job = { survey, ranges };

  *survey = (FscSurvey){ layout, context, canvas, .low = FSC_WORK_MAX };
  for (int level = FSC_MIN_LEVEL; level <= layout->root_level; level++)
    {
      survey->blocks[level] = fsc_host_allocate (
          fsc_layout_count_blocks (layout, level) * sizeof (FscCandidate), error);
      if (!survey->blocks[level])
        return FALSE;
    }
  fsc_context_for_each (context, fsc_layout_count_bands (layout), measure_band, &job);
  for (int band = 0; band < fsc_layout_count_bands (layout); band++)
    {
      survey->low = MIN (survey->low, job.ranges[band][0]);
      survey->high = MAX (survey->high, job.ranges[band][1]);
    }
  return TRUE;
}

void
fsc_survey_clear (FscSurvey *survey)
{
  for (int level = 0; level < FSC_LEVELS; level++)
    g_free (survey->blocks[level]);
  *survey = (FscSurvey){ 0 };
}
