/* Parallel loops whose rounds can fail. */
#pragma once

#include "codec/backend/context.h"

G_BEGIN_DECLS

typedef gboolean (*FscAttemptFunc) (int index, gpointer data, GError **error);

/* As fsc_thread_pool_for_each (). No round starts after a failure; the first error is returned. */
gboolean fsc_attempt_each (FscThreadPool *threads, int count, FscAttemptFunc attempt, gpointer data,
                           GError **error);

/* How many groups of `group_samples` may be in work at once within the memory of `context`. It does
 * not depend on the number of cores. */
int fsc_count_groups_in_flight (const FscContext *context, double group_samples);

/* The same loop with that many rounds at once. On a device they have threads of their own, because
 * they mostly wait. */
gboolean fsc_attempt_groups (FscContext *context, double group_samples, int count,
                             FscAttemptFunc attempt, gpointer data, GError **error);

G_END_DECLS
