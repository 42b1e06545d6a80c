/* Curves of an assessment against the ratio, drawn with Cairo on paper or on the screen. */
#pragma once

#include "codec/assess/assessment.h"

#include <pango/pangocairo.h>

G_BEGIN_DECLS

typedef enum
{
  FSC_CHART_LESIONS_LOST,
  FSC_CHART_RMS_ERROR,
  FSC_CHART_PSNR,
  FSC_CHART_SSIM,
  FSC_N_CHARTS,
} FscChart;

/* Draws from the origin. Text and axes take the source that `cr` has, and the font of `layout`,
 * whose text is replaced. The published limit, where there is one, is a dashed line. */
void fsc_chart_draw (cairo_t *cr, PangoLayout *layout, const FscAssessment *assessment,
                     FscChart chart, double width, double height);

/* One line, centred in `width`, that names each method beside its colour and marker. */
void fsc_chart_draw_legend (cairo_t *cr, PangoLayout *layout, double width);

G_END_DECLS
