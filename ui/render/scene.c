#include "ui/render/scene.h"

#include "codec/fractal/player.h"
#include "ui/render/difference-scale.h"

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
  FscDocument *document;
  FscViewState *view;
  FscPlayback *playback;
  FscSceneFunc changed;
  gpointer owner;
  FscRenderer *renderer;
  FscLayer *layers[N_ROLES];
  /* The entry on which a fast path failed, and which is drawn on the CPU from decoded pixels. It is
   * only compared. */
  const FscEntry *troubled;
  gboolean synthesises;
  gboolean shader_refused;
  FscGlPath path;
};

/* What one layer is to show. */
typedef struct
{
  FscPaintSource source;
  FscOrder orders[FSC_N_SHEETS];
  gboolean in_use;
} Request;

static void
on_layer_changed (gpointer owner, const GError *error)
{
  FscScene *scene = owner;
  g_autofree char *failure = NULL;

  if (error)
    {
      const FscEntry *entry = fsc_document_get_entry (scene->document);

      failure = g_strdup_printf (entry == scene->troubled ? "The image cannot be drawn. %s"
                                                          : "Drawing on the CPU from now on. %s",
                                 error->message);
      scene->troubled = entry;
    }
  scene->changed (scene->owner, failure);
}

FscScene *
fsc_scene_new (FscDocument *document, FscViewState *view, FscPlayback *playback,
               FscSceneFunc changed, gpointer owner)
{
  FscScene *scene = g_new (FscScene, 1);

  *scene = (FscScene){ document, view, playback, changed, owner, fsc_renderer_new () };
  for (Role role = 0; role < N_ROLES; role++)
    scene->layers[role] = fsc_layer_new (on_layer_changed, scene);
  return scene;
}

void
fsc_scene_free (FscScene *scene)
{
  for (Role role = 0; role < N_ROLES; role++)
    fsc_layer_free (scene->layers[role]);
  fsc_renderer_free (scene->renderer);
  g_free (scene);
}

static gboolean
is_troubled (const FscScene *scene)
{
  return scene->troubled == fsc_document_get_entry (scene->document);
}

/* The whole position that the film has reached; a substitute hides the film. */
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
  FscContext *context = is_troubled (scene) ? fsc_document_get_context (scene->document)->host
                                            : fsc_document_get_context (scene->document);

  if (!image)
    return (FscPaintSource){ 0 };
  if (substitute)
    return (FscPaintSource){ context, substitute->shape, NULL, substitute, TRUE };
  return (FscPaintSource){ context, image->shape, image->meta, image };
}

static FscPaintSource
describe_reconstruction (const FscScene *scene, const FscLayout *layout, const FscSlice *slice)
{
  FscImage *substitute = fsc_view_state_get_choices (scene->view)->substitutes[ROLE_RECONSTRUCTION];
  FscPaintSource source = describe_image (scene, slice->reconstruction, substitute);
  FscArchive *archive = fsc_document_get_archive (scene->document);
  int wanted = fsc_document_get_index (scene->document);

  if (substitute || !archive)
    return source;
  source.code = slice->code;
  source.iteration = FSC_ITERATION_FINISHED;
  if (slice->code || is_troubled (scene) || layout->comparison == FSC_COMPARISON_DIFFERENCE)
    return source;

  /* Shown alone, a stack need not wait until the slice has been decoded to the host. */
  source.stack = archive;
  source.index = layout->comparison == FSC_COMPARISON_RECONSTRUCTION ? wanted : slice->index;
  if (source.index != slice->index)
    source.image = NULL;
  return source;
}

static void
describe_sources (const FscScene *scene, const FscLayout *layout, Request requests[N_ROLES])
{
  const FscSlice *slice = fsc_document_get_slice (scene->document);
  FscImage *substitute = fsc_view_state_get_choices (scene->view)->substitutes[ROLE_ORIGINAL];
  int first = get_position (scene);

  requests[ROLE_ORIGINAL].source = describe_image (scene, slice->original, substitute);
  requests[ROLE_RECONSTRUCTION].source = describe_reconstruction (scene, layout, slice);
  for (int position = first; position <= first + 1; position++)
    if (get_role_at (scene, position) != ROLE_RECONSTRUCTION)
      {
        FscPaintSource *source = &requests[get_role_at (scene, position)].source;

        *source = requests[ROLE_RECONSTRUCTION].source;
        source->image = NULL;
        source->start = fsc_playback_get_start (scene->playback);
        source->iteration = position;
      }
}

static FscMagnification
get_magnification (const FscScene *scene, const FscLayout *layout, const FscField *field)
{
  const FscViewChoices *choices = fsc_view_state_get_choices (scene->view);

  if (layout->comparison == FSC_COMPARISON_DIFFERENCE)
    return FSC_MAGNIFICATION_PIXELS;
  return field->is_second ? choices->second_magnifier : choices->magnifier;
}

static FscSheet
get_sheet (const FscLayout *layout, const FscField *field)
{
  if (field == &layout->loupe)
    return FSC_SHEET_LOUPE;
  if (field == &layout->overview)
    return FSC_SHEET_BASE;
  return field->is_second ? FSC_SHEET_SECOND : FSC_SHEET_MAIN;
}

static void
order_field (FscScene *scene, const FscLayout *layout, const FscField *field,
             Request requests[N_ROLES])
{
  FscView view = fsc_layout_get_view (layout, &field->pane);
  gboolean needs_both = layout->comparison == FSC_COMPARISON_FLICKER
                        || layout->comparison == FSC_COMPARISON_DIFFERENCE;
  int position = get_position (scene);

  for (Role role = 0; role < N_ROLES; role++)
    {
      Request *request = &requests[role];
      FscOrder *order = &request->orders[get_sheet (layout, field)];
      gboolean in_film
          = role == get_role_at (scene, position) || role == get_role_at (scene, position + 1);

      if (role == ROLE_ORIGINAL ? !(field->is_original || needs_both)
                                : !(in_film && (!field->is_original || needs_both)))
        continue;
      request->in_use = TRUE;
      *order = fsc_order_make (&request->source, &view, get_magnification (scene, layout, field));
      scene->synthesises |= fsc_order_synthesises (order);
    }
}

void
fsc_scene_update (FscScene *scene, const FscLayout *layout)
{
  Request requests[N_ROLES] = { 0 };

  scene->synthesises = FALSE;
  if (layout->n_fields > 0)
    describe_sources (scene, layout, requests);
  for (int i = 0; i < layout->n_fields; i++)
    order_field (scene, layout, &layout->fields[i], requests);
  if (layout->has_loupe)
    order_field (scene, layout, &layout->loupe, requests);

  for (Role role = 0; role < N_ROLES; role++)
    {
      Request *request = &requests[role];
      FscLayer *layer = scene->layers[role];

      /* A layer out of sight keeps what it has, for as long as that is current. */
      if (!request->in_use
          && !fsc_paint_source_equal (&request->source, fsc_layer_get_shown (layer)))
        request->source = (FscPaintSource){ 0 };
      fsc_layer_request (layer, &request->source, request->orders);
    }
}

static gboolean
has_picture (const FscScene *scene, Role role)
{
  return fsc_layer_get_picture (scene->layers[role], FSC_SHEET_BASE) != NULL;
}

static gboolean
has_position (const FscScene *scene, int position)
{
  Role role = get_role_at (scene, position);

  return has_picture (scene, role)
         && (role == ROLE_RECONSTRUCTION
             || fsc_layer_get_shown (scene->layers[role])->iteration == position);
}

static void
draw_sheet (FscScene *scene, FscLayer *layer, FscSheet sheet, gboolean as_difference,
            FscStroke stroke)
{
  g_autoptr (GError) error = NULL;

  stroke.picture = fsc_layer_get_picture (layer, sheet);
  if (as_difference)
    stroke.reference = fsc_layer_get_picture (scene->layers[ROLE_ORIGINAL], sheet);
  if ((as_difference && !stroke.reference) || scene->shader_refused)
    return;
  scene->shader_refused = !fsc_renderer_draw (scene->renderer, &stroke, &error);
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

static FscStroke
prepare_stroke (FscScene *scene, const FscLayout *layout, const FscField *field, FscLayer *layer)
{
  const FscPaintSource *source = fsc_layer_get_shown (layer);
  double zoom = fsc_layout_get_zoom (layout, &field->pane);
  gboolean plain = source->is_substitute
                   || get_magnification (scene, layout, field) == FSC_MAGNIFICATION_PIXELS;
  FscStroke stroke = {
    .source = source,
    .to_device = field->pane.to_widget,
    .zoom = zoom,
    .round = field == &layout->loupe,
    .smooth = zoom < 1 || (zoom > 1 && !plain),
    .table = fsc_layer_get_table (layer),
    .display = fsc_view_state_get_display (scene->view),
    .range = fsc_difference_get_range (&fsc_document_get_slice (scene->document)->difference),
  };
  cairo_matrix_t to_device;

  cairo_matrix_init_scale (&to_device, layout->scale_factor, layout->scale_factor);
  stroke.clip = fsc_rectangle_transform (field->clip, &to_device);
  /* A substitute may be smaller than the frame. */
  cairo_matrix_translate (&stroke.to_device, (layout->shape.width - source->shape.width) / 2.0,
                          (layout->shape.height - source->shape.height) / 2.0);
  cairo_matrix_multiply (&stroke.to_device, &stroke.to_device, &to_device);
  return stroke;
}

static void
draw_layer (FscScene *scene, const FscLayout *layout, const FscField *field, Role role,
            double opacity)
{
  if (!has_picture (scene, role))
    return;

  FscLayer *layer = scene->layers[role];
  FscStroke stroke = prepare_stroke (scene, layout, field, layer);
  FscSheet sheet = get_sheet (layout, field);
  FscGlPicture *detail = sheet == FSC_SHEET_BASE ? NULL : fsc_layer_get_picture (layer, sheet);
  FscView needed = fsc_layout_get_view (layout, &field->pane);
  gboolean as_difference
      = layout->comparison == FSC_COMPARISON_DIFFERENCE && field != &layout->overview;

  if (detail && detail->view.scale > MOST_OVERSAMPLING * stroke.zoom)
    detail = NULL;

  gboolean detail_covers = detail && covers (&detail->view, &needed);

  /* Errors have no mean, and so averaging would wipe the map clean. */
  stroke.smooth &= !as_difference;
  stroke.opacity = opacity;
  if (!detail_covers)
    draw_sheet (scene, layer, FSC_SHEET_BASE, as_difference, stroke);
  /* Over the base, a translucent detail would count twice. */
  if (detail_covers || (detail && opacity == 1))
    draw_sheet (scene, layer, sheet, as_difference, stroke);
  scene->path = fsc_layer_get_picture (layer, FSC_SHEET_BASE)->path;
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
draw_field (FscScene *scene, const FscLayout *layout, const FscField *field)
{
  int position = get_position (scene);
  double fade = fsc_playback_get_position (scene->playback) - position;
  Role role = field->is_original ? ROLE_ORIGINAL : get_role_at (scene, position);

  draw_layer (scene, layout, field, find_stand_in (scene, role), 1);
  if (!field->is_original && fade > 0 && has_position (scene, position + 1))
    draw_layer (scene, layout, field, get_role_at (scene, position + 1),
                fade * fade * (3 - 2 * fade));
}

void
fsc_scene_draw (FscScene *scene, const FscLayout *layout)
{
  for (Role role = 0; role < N_ROLES; role++)
    {
      g_autoptr (GError) error = NULL;

      if (!fsc_layer_flush (scene->layers[role], scene->renderer, &error))
        on_layer_changed (scene, error);
    }
  fsc_renderer_begin (scene->renderer, layout->width * layout->scale_factor,
                      layout->height * layout->scale_factor);
  for (int i = 0; i < layout->n_fields; i++)
    draw_field (scene, layout, &layout->fields[i]);
  if (layout->has_overview)
    draw_field (scene, layout, &layout->overview);
  if (layout->has_loupe)
    draw_field (scene, layout, &layout->loupe);
}

gboolean
fsc_scene_is_settled (const FscScene *scene)
{
  for (Role role = 0; role < N_ROLES; role++)
    if (!fsc_layer_is_settled (scene->layers[role]))
      return FALSE;
  return TRUE;
}

gboolean
fsc_scene_can_play (const FscScene *scene)
{
  int first = get_position (scene);

  for (int position = first; position <= first + 1; position++)
    if (!has_position (scene, position)
        && !fsc_layer_is_settled (scene->layers[get_role_at (scene, position)]))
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
