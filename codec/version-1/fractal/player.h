/* The player of a code in version 1's form. The calls mean what those of codec/fractal/player.h do.
 */
#pragma once

#include "codec/backend/picture.h"
#include "codec/base/limits.h"
#include "codec/version-1/fractal/code.h"

G_BEGIN_DECLS

typedef struct FscV1Player FscV1Player;

/* `start` has the frame's shape, or is NULL for grey. `finished` stands for the code's own finished
 * frame, unless it is NULL. */
FscV1Player *fsc_v1_player_new (FscV1Code *code, const FscImage *start, FscImage *finished,
                                FscContext *context, GError **error);

void fsc_v1_player_free (FscV1Player *player);

FscPicture *fsc_v1_player_draw (FscV1Player *player, int iteration, const FscView *view,
                                const FscProgress *progress, GError **error);

FscImage *fsc_v1_player_get_image (FscV1Player *player, int iteration, const FscProgress *progress,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscV1Player, fsc_v1_player_free)

G_END_DECLS
