/* The rate controller of every codec. A series is encoded at one quantiser step, so that its
 * quality is even. Estimates on a sample of its groups find the step, a few real encodes correct
 * it, and the groups are then encoded once, steered by a few percent. After a miss, as few of the
 * last groups as will do are encoded again. */
#pragma once

#include "codec/file/scheduler.h"

G_BEGIN_DECLS

/* Of a limit, the share that a result must reach: in PSNR, less than half a dB too good. */
#define FSC_RATE_LEAST_SHARE 0.9

/* Writes every group. `limit` is of kind FSC_TARGET_BYTES or FSC_TARGET_ERROR, and counts the sum
 * over the groups; where the options have no target, it is only an aim. A limit that is out of
 * reach leaves the nearest result. */
gboolean fsc_rate_control (FscScheduler *scheduler, FscTarget limit, const FscProgress *progress,
                           GError **error);

G_END_DECLS
