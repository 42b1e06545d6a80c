/* What a suite of benchmarks may use. A suite is one function, in a file of its own, which adds
 * rows to the report; bench.c lists them. It runs once for each image. */
#pragma once

#include "codec/host/backends.h"
#include "codec/image/image.h"
#include "gpu/runtime/device.h"

typedef struct FscBench FscBench;

/* The CUDA back end, or NULL. Without it the report says that the device's rows are left out. */
FscContext *fsc_bench_get_cuda (const FscBench *bench);

FscContext *fsc_bench_get_cpu (const FscBench *bench);

/* The fast back ends to measure, ending with NULL: the CPU, then CUDA where there is a device. */
FscContext *const *fsc_bench_get_backends (const FscBench *bench);

/* As measured at the start of the run; only with CUDA. */
const FscCeilings *fsc_bench_get_ceilings (const FscBench *bench);

/* The image under test in unsigned grey, without metadata: cut from its centre, or mirrored at its
 * edges, to the given size, and with its values stretched over `bits`. */
FscImage *fsc_bench_make_image (const FscBench *bench, int width, int height, int bits,
                                GError **error);

/* The file that the image is from; NULL for the generated one. */
const char *fsc_bench_get_path (const FscBench *bench);

/* One run of the work, which is complete when it returns. */
typedef gboolean (*FscBenchFunc) (gpointer data, GError **error);

/* The median wall time of `func`, warm. Slow work runs fewer times, and once if it takes seconds.
 */
gboolean fsc_bench_time (FscBenchFunc func, gpointer data, double *milliseconds, GError **error);

/* The same for work that tells its own time, as a kernel between two events does. */
typedef gboolean (*FscBenchTimedFunc) (gpointer data, double *milliseconds, GError **error);

gboolean fsc_bench_repeat (FscBenchTimedFunc func, gpointer data, double *milliseconds,
                           GError **error);

/* Adds a row: the work that `format` names took `milliseconds` on a frame of the given size. */
void fsc_bench_add_row (FscBench *bench, FscContext *context, int width, int height,
                        double milliseconds, const char *format, ...) G_GNUC_PRINTF (6, 7);

/* Give the last row a further column. `key` is its name in JSON, with the unit: "psnr_db". */
void fsc_bench_add_figure (FscBench *bench, const char *key, double value);
void fsc_bench_add_count (FscBench *bench, const char *key, gint64 value);
void fsc_bench_add_flag (FscBench *bench, const char *key, gboolean value);

/* Says, in a sentence, what was not measured and why. */
void fsc_bench_leave_out (FscBench *bench, const char *sentence);

/* The suites. */
gboolean fsc_bench_paper (FscBench *bench, GError **error);
gboolean fsc_bench_modes (FscBench *bench, GError **error);
gboolean fsc_bench_effort (FscBench *bench, GError **error);
gboolean fsc_bench_size (FscBench *bench, GError **error);
gboolean fsc_bench_series (FscBench *bench, GError **error);
gboolean fsc_bench_cancel (FscBench *bench, GError **error);
gboolean fsc_bench_grey (FscBench *bench, GError **error);
gboolean fsc_bench_stack (FscBench *bench, GError **error);
gboolean fsc_bench_texture (FscBench *bench, GError **error);
gboolean fsc_bench_planes (FscBench *bench, GError **error);
gboolean fsc_bench_view (FscBench *bench, GError **error);
