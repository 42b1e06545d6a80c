/* The launchers behind fsc_analysis_ops_cuda; codec/analysis/kernels.h has their contracts. */
#pragma once

#include "codec/analysis/kernels.h"

G_BEGIN_DECLS

gboolean fsc_luma_cuda (FscContext *context, const FscSamples *colour, FscSamples *grey,
                        GError **error);
gboolean fsc_look_up_cuda (FscContext *context, const FscSamples *indices, const FscSamples *table,
                           FscSamples *grey, GError **error);
gboolean fsc_pattern_cuda (FscContext *context, const FscSamples *grey, FscPattern pattern,
                           FscSamples *codes, GError **error);
gboolean fsc_count_cuda (FscContext *context, const FscSamples *codes, FscCodeHistogram *histogram,
                         GError **error);
gboolean fsc_map_loss_cuda (FscContext *context, FscSamples *const original[FSC_N_PATTERNS],
                            FscSamples *const other[FSC_N_PATTERNS], FscSamples *loss,
                            GError **error);

G_END_DECLS
