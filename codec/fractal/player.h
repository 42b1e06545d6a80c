/* A decode that can be watched: any iteration, from any start, drawn at any scale. One thread at a
 * time may use a player. Its memory depends on the frame and the view, never on the scale. */
#pragma once

#include "codec/backend/picture.h"
#include "codec/base/limits.h"
#include "codec/fractal/code.h"

G_BEGIN_DECLS

typedef struct FscPlayer FscPlayer;

/* The start image called `name` (grey, black, noise or checkerboard), or NULL for another name. */
FscImage *fsc_start_image_new (const char *name, const FscShape *shape);

/* `start` at the size of `shape`, with its values spread from `darkest` to `brightest`. */
FscImage *fsc_start_image_stretch (const FscImage *start, const FscShape *shape, int darkest,
                                   int brightest, GError **error);

/* `start` may have any shape, and is stretched to the frame's size and range; NULL is grey. A slice
 * of a group plays on that group's context. */
FscPlayer *fsc_player_new (FscCode *code, const FscImage *start, FscContext *context,
                           GError **error);

void fsc_player_free (FscPlayer *player);

/* Above scale 1 the maps themselves are evaluated at the picture's pixels. On CUDA the picture is
 * made and left in device memory. Outside the frame it repeats the edge. */
FscPicture *fsc_player_draw (FscPlayer *player, int iteration, const FscView *view,
                             const FscProgress *progress, GError **error);

/* An iteration at the frame's own size, on the host, with the frame's padding. */
FscImage *fsc_player_get_image (FscPlayer *player, int iteration, const FscProgress *progress,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPlayer, fsc_player_free)

G_END_DECLS
