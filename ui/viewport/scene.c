#include "ui/viewport/scene.h"

#include "codec/base/error.h"
#include "codec/fractal/player.h"
#include "ui/viewport/difference-scale.h"

#include <math.h>

/* A refinement that is more than this much finer than the screen would shimmer. */
#define MOST_OVERSAMPLING 2

typedef enum
{
  ROLE_ORIGINAL,
  ROLE_RECONSTRUCTION,
  ROLE_EVEN_ITERATE, /* the two ends of a cross-fade take turns */
  ROLE_ODD_ITERATE,
  N_ROLES,
} Role;

struct FscScene
{
  FscViewportModel *model;
  FscViewState *view;
  FscPlayback *playback;
  FscSceneFunc changed;
  gpointer owner;
  FscRenderer *renderer;
  FscImageLayer *layers[N_ROLES];
  /* The item on which a fast path failed, and which is drawn on the CPU from decoded pixels. It is
   * only compared. */
  const FscStoreItem *troubled;
  gboolean synthesises;
  gboolean shader_refused;
  FscGlPath path;
};

/* What one layer is to show. */
typedef struct
{
  FscPaintSource source;
  FscRenderRequest requests[FSC_N_TEXTURE_SLOTS];
  gboolean in_use;
} LayerPlan;

static void
on_layer_changed (gpointer owner, const GError *error)
{
  FscScene *scene = owner;
  g_autofree char *failure = NULL;

  /* The model reports a damaged slice. */
  if (error && !g_error_matches (error, FSC_ERROR, FSC_ERROR_DAMAGED))
    {
      const FscStoreItem *item = scene->model->item;

      failure = g_strdup_printf (item == scene->troubled ? "The image cannot be drawn. %s"
                                                         : "Drawing on the CPU from now on. %s",
                                 error->message);
      scene->troubled = item;
    }
  scene->changed (scene->owner, failure);
}

FscScene *
fsc_scene_new (FscViewportModel *model, FscViewState *view, FscPlayback *playback,
               FscSceneFunc changed, gpointer owner)
{
  FscScene *scene = g_new (FscScene, 1);

  *scene = (FscScene){ model, view, playback, changed, owner, fsc_renderer_new () };
  for (Role role = 0; role < N_ROLES; role++)
    scene->layers[role] = fsc_image_layer_new (on_layer_changed, scene);
  return scene;
}

void
fsc_scene_free (FscScene *scene)
{
  for (Role role = 0; role < N_ROLES; role++)
    fsc_image_layer_free (scene->layers[role]);
  fsc_renderer_free (scene->renderer);
  g_free (scene);
}

static gboolean
is_troubled (const FscScene *scene)
{
  return scene->troubled == scene->model->item;
}

/* The whole position that the animation has reached; a substitute hides the animation. */
static int
get_position (const FscScene *scene)
{
  if (fsc_view_state_get_choices (scene->view)->substitutes[ROLE_RECONSTRUCTION])
    return fsc_playback_get_length (scene->playback);
  return fsc_playback_get_position (scene->playback);
}

static Role
get_role_at (const FscScene *scene, int position)
{
  if (position >= fsc_playback_get_length (scene->playback))
    return ROLE_RECONSTRUCTION;
  return position % 2 ? ROLE_ODD_ITERATE : ROLE_EVEN_ITERATE;
}

static FscPaintSource
describe_image (const FscScene *scene, FscImage *image, FscImage *substitute)
{
  FscContext *context = fsc_store_get_context (scene->model->store);

  if (is_troubled (scene))
    context = context->host;
  if (!image)
    return (FscPaintSource){ 0 };
  if (substitute)
    return (FscPaintSource){ context, substitute->shape, NULL, substitute, TRUE };
  return (FscPaintSource){ context, image->shape, image->meta, image };
}

static FscPaintSource
describe_reconstruction (const FscScene *scene, const FscPaneLayout *layout, const FscSlice *slice)
{
  FscImage *substitute = fsc_view_state_get_choices (scene->view)->substitutes[ROLE_RECONSTRUCTION];
  FscPaintSource source = describe_image (scene, slice->reconstruction, substitute);

  int wanted = scene->model->index;

  if (substitute || !slice->archive || fsc_paint_source_is_empty (&source))
    return source;
  source.code = slice->code;
  source.iteration = FSC_ITERATION_FINISHED;
  if ((slice->code && !source.context->device) || is_troubled (scene)
      || layout->comparison == FSC_COMPARISON_DIFFERENCE)
    return source;

  /* The screen's pixels come straight from the code, and stay on the device. Shown alone, they need
   * not wait for the host's copy of the slice, which the probe and the figures read. */
  source.archive = slice->archive;
  source.index = layout->comparison == FSC_COMPARISON_RECONSTRUCTION ? wanted : slice->index;
  if (source.index != slice->index || slice->code)
    source.image = NULL;
  if (source.index != slice->index)
    source.code = NULL;
  return source;
}

static void
describe_sources (const FscScene *scene, const FscPaneLayout *layout, LayerPlan plans[N_ROLES])
{
  const FscSlice *slice = scene->model->slice;
  FscImage *substitute = fsc_view_state_get_choices (scene->view)->substitutes[ROLE_ORIGINAL];
  int first = get_position (scene);

  plans[ROLE_ORIGINAL].source = describe_image (scene, slice->original, substitute);
  plans[ROLE_RECONSTRUCTION].source = describe_reconstruction (scene, layout, slice);
  for (int position = first; position <= first + 1; position++)
    if (get_role_at (scene, position) != ROLE_RECONSTRUCTION)
      {
        FscPaintSource *source = &plans[get_role_at (scene, position)].source;

        *source = plans[ROLE_RECONSTRUCTION].source;
        source->image = NULL;
        source->archive = NULL;
        source->code = slice->code;
        source->start = fsc_playback_get_start (scene->playback);
        source->iteration = position;
      }
}

static FscMagnification
get_magnification (const FscScene *scene, const FscPaneLayout *layout, const FscPaneRegion *region)
{
  const FscViewChoices *choices = fsc_view_state_get_choices (scene->view);

  if (layout->comparison == FSC_COMPARISON_DIFFERENCE)
    return FSC_MAGNIFICATION_PIXELS;
  return region->is_second ? choices->second_magnifier : choices->magnifier;
}

static FscTextureSlot
get_slot (const FscPaneLayout *layout, const FscPaneRegion *region)
{
  if (region == &layout->loupe)
    return FSC_TEXTURE_LOUPE;
  if (region == &layout->overview)
    return FSC_TEXTURE_BASE;
  return region->is_second ? FSC_TEXTURE_SECOND : FSC_TEXTURE_MAIN;
}

static void
request_region (FscScene *scene, const FscPaneLayout *layout, const FscPaneRegion *region,
                LayerPlan plans[N_ROLES])
{
  FscView view = fsc_pane_layout_get_view (layout, &region->pane);
  gboolean needs_both = layout->comparison == FSC_COMPARISON_FLICKER
                        || layout->comparison == FSC_COMPARISON_DIFFERENCE;
  int position = get_position (scene);

  for (Role role = 0; role < N_ROLES; role++)
    {
      LayerPlan *plan = &plans[role];
      FscRenderRequest *request = &plan->requests[get_slot (layout, region)];
      gboolean in_animation
          = role == get_role_at (scene, position) || role == get_role_at (scene, position + 1);

      if (role == ROLE_ORIGINAL ? !(region->is_original || needs_both)
                                : !(in_animation && (!region->is_original || needs_both)))
        continue;
      plan->in_use = TRUE;
      *request = fsc_render_request_make (&plan->source, &view,
                                          get_magnification (scene, layout, region));
      scene->synthesises |= fsc_render_request_synthesises (request);
    }
}

void
fsc_scene_update (FscScene *scene, const FscPaneLayout *layout)
{
  LayerPlan plans[N_ROLES] = { 0 };

  scene->synthesises = FALSE;
  if (layout->n_regions > 0)
    describe_sources (scene, layout, plans);
  for (int i = 0; i < layout->n_regions; i++)
    request_region (scene, layout, &layout->regions[i], plans);
  if (layout->has_loupe)
    request_region (scene, layout, &layout->loupe, plans);

  for (Role role = 0; role < N_ROLES; role++)
    {
      LayerPlan *plan = &plans[role];
      FscImageLayer *layer = scene->layers[role];

      /* A layer out of sight keeps what it has, for as long as that is current. */
      if (!plan->in_use
          && !fsc_paint_source_equal (&plan->source, fsc_image_layer_get_shown (layer)))
        plan->source = (FscPaintSource){ 0 };
      fsc_image_layer_request (layer, &plan->source, plan->requests);
    }
}

static gboolean
has_picture (const FscScene *scene, Role role)
{
  return fsc_image_layer_get_picture (scene->layers[role], FSC_TEXTURE_BASE) != NULL;
}

static gboolean
has_position (const FscScene *scene, int position)
{
  Role role = get_role_at (scene, position);

  return has_picture (scene, role)
         && (role == ROLE_RECONSTRUCTION
             || fsc_image_layer_get_shown (scene->layers[role])->iteration == position);
}

static void
draw_slot (FscScene *scene, FscImageLayer *layer, FscTextureSlot slot, gboolean as_difference,
           FscDrawCall call)
{
  g_autoptr (GError) error = NULL;

  call.picture = fsc_image_layer_get_picture (layer, slot);
  if (as_difference)
    call.reference = fsc_image_layer_get_picture (scene->layers[ROLE_ORIGINAL], slot);
  if ((as_difference && !call.reference) || scene->shader_refused)
    return;
  scene->shader_refused = !fsc_renderer_draw (scene->renderer, &call, &error);
  if (error)
    scene->changed (scene->owner, error->message);
}

static gboolean
covers (const FscView *have, const FscView *need)
{
  double slack = 0.5 / need->scale;

  return have->x <= need->x + slack && have->y <= need->y + slack
         && have->x + have->width / have->scale + slack >= need->x + need->width / need->scale
         && have->y + have->height / have->scale + slack >= need->y + need->height / need->scale;
}

static FscDrawCall
prepare_call (FscScene *scene, const FscPaneLayout *layout, const FscPaneRegion *region,
              FscImageLayer *layer)
{
  const FscPaintSource *source = fsc_image_layer_get_shown (layer);
  double zoom = fsc_pane_layout_get_zoom (layout, &region->pane);
  gboolean plain = source->is_substitute
                   || get_magnification (scene, layout, region) == FSC_MAGNIFICATION_PIXELS;
  FscDrawCall call = {
    .source = source,
    .to_device = region->pane.to_widget,
    .zoom = zoom,
    .round = region == &layout->loupe,
    .smooth = zoom < 1 || (zoom > 1 && !plain),
    .table = fsc_image_layer_get_table (layer),
    .display = fsc_view_state_get_display (scene->view),
    .range = fsc_difference_get_range (&scene->model->slice->difference),
  };
  cairo_matrix_t to_device;

  cairo_matrix_init_scale (&to_device, layout->scale_factor, layout->scale_factor);
  call.clip = fsc_rectangle_transform (region->clip, &to_device);
  /* A substitute may be smaller than the frame. */
  cairo_matrix_translate (&call.to_device, (layout->shape.width - source->shape.width) / 2.0,
                          (layout->shape.height - source->shape.height) / 2.0);
  cairo_matrix_multiply (&call.to_device, &call.to_device, &to_device);
  return call;
}

static void
draw_layer (FscScene *scene, const FscPaneLayout *layout, const FscPaneRegion *region, Role role,
            double opacity)
{
  if (!has_picture (scene, role))
    return;

  FscImageLayer *layer = scene->layers[role];
  FscDrawCall call = prepare_call (scene, layout, region, layer);
  FscTextureSlot slot = get_slot (layout, region);
  FscGlPicture *detail
      = slot == FSC_TEXTURE_BASE ? NULL : fsc_image_layer_get_picture (layer, slot);
  FscView needed = fsc_pane_layout_get_view (layout, &region->pane);
  gboolean as_difference
      = layout->comparison == FSC_COMPARISON_DIFFERENCE && region != &layout->overview;

  if (detail && detail->view.scale > MOST_OVERSAMPLING * call.zoom)
    detail = NULL;

  gboolean detail_covers = detail && covers (&detail->view, &needed);

  /* Errors have no mean, and so averaging would wipe the map clean. */
  call.smooth &= !as_difference;
  call.opacity = opacity;
  if (!detail_covers)
    draw_slot (scene, layer, FSC_TEXTURE_BASE, as_difference, call);
  /* Over the base, a translucent detail would count twice. */
  if (detail_covers || (detail && opacity == 1))
    draw_slot (scene, layer, slot, as_difference, call);
  scene->path = fsc_image_layer_get_picture (layer, FSC_TEXTURE_BASE)->path;
}

/* The layer that has a picture, as near to `role` as can be: anything is better than a blink. */
static Role
find_stand_in (const FscScene *scene, Role role)
{
  for (int step = 0; step < N_ROLES; step++)
    {
      Role other = (role + N_ROLES - step) % N_ROLES;

      if (has_picture (scene, other))
        return other;
    }
  return role;
}

static void
draw_region (FscScene *scene, const FscPaneLayout *layout, const FscPaneRegion *region)
{
  int position = get_position (scene);
  double fade = fsc_playback_get_position (scene->playback) - position;
  Role role = region->is_original ? ROLE_ORIGINAL : get_role_at (scene, position);

  draw_layer (scene, layout, region, find_stand_in (scene, role), 1);
  if (!region->is_original && fade > 0 && has_position (scene, position + 1))
    draw_layer (scene, layout, region, get_role_at (scene, position + 1),
                fade * fade * (3 - 2 * fade));
}

void
fsc_scene_draw (FscScene *scene, const FscPaneLayout *layout)
{
  for (Role role = 0; role < N_ROLES; role++)
    {
      g_autoptr (GError) error = NULL;

      if (!fsc_image_layer_flush (scene->layers[role], scene->renderer, &error))
        on_layer_changed (scene, error);
    }
  fsc_renderer_begin (scene->renderer, layout->width * layout->scale_factor,
                      layout->height * layout->scale_factor);
  for (int i = 0; i < layout->n_regions; i++)
    draw_region (scene, layout, &layout->regions[i]);
  if (layout->has_overview)
    draw_region (scene, layout, &layout->overview);
  if (layout->has_loupe)
    draw_region (scene, layout, &layout->loupe);
}

gboolean
fsc_scene_is_settled (const FscScene *scene)
{
  for (Role role = 0; role < N_ROLES; role++)
    if (!fsc_image_layer_is_settled (scene->layers[role]))
      return FALSE;
  return TRUE;
}

gboolean
fsc_scene_can_play (const FscScene *scene)
{
  int first = get_position (scene);

  for (int position = first; position <= first + 1; position++)
    if (!has_position (scene, position)
        && !fsc_image_layer_is_settled (scene->layers[get_role_at (scene, position)]))
      return FALSE;
  return TRUE;
}

gboolean
fsc_scene_synthesises (const FscScene *scene)
{
  return scene->synthesises;
}

FscGlPath
fsc_scene_get_path (const FscScene *scene)
{
  return scene->path;
}

FscRenderer *
fsc_scene_get_renderer (FscScene *scene)
{
  return scene->renderer;
}
