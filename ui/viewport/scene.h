/* What the viewport shows: it keeps a layer for each image on screen, and composes them. It is
 * made, drawn and freed with one OpenGL context current. */
#pragma once

#include "ui/viewport/image-layer.h"
#include "ui/viewport/pane-layout.h"
#include "ui/viewport/playback.h"

G_BEGIN_DECLS

typedef struct FscScene FscScene;

/* Called when the scene should be updated and drawn again, with any failure to tell the user. */
typedef void (*FscSceneFunc) (gpointer owner, const char *failure);

/* The three models must outlive it. */
FscScene *fsc_scene_new (FscViewportModel *model, FscViewState *view, FscPlayback *playback,
                         FscSceneFunc changed, gpointer owner);

void fsc_scene_free (FscScene *scene);

/* Sets the workers to the pictures that `layout` needs. */
void fsc_scene_update (FscScene *scene, const FscPaneLayout *layout);

/* Draws the best pictures at hand. `layout` is that of the last update. */
void fsc_scene_draw (FscScene *scene, const FscPaneLayout *layout);

/* Whether it has every picture that the last update asked for. */
gboolean fsc_scene_is_settled (const FscScene *scene);

/* Whether it has the iterates on both sides of the playback's position. */
gboolean fsc_scene_can_play (const FscScene *scene);

/* Whether any of the pictures that it shows, or is about to, has synthesised detail. */
gboolean fsc_scene_synthesises (const FscScene *scene);

/* The way by which the last image drawn came into its texture. */
FscGlPath fsc_scene_get_path (const FscScene *scene);

FscRenderer *fsc_scene_get_renderer (FscScene *scene);

G_END_DECLS
