#include "codec/stack/group.h"

FscStackGroup *
fsc_stack_group_ref (FscStackGroup *group)
{
  return g_atomic_rc_box_acquire (group);
}

static void
group_clear (gpointer data)
{
  FscStackGroup *group = data;

  fsc_context_release (group->context, group->words);
  fsc_context_release (group->context, group->vectors);
}

void
fsc_stack_group_unref (FscStackGroup *group)
{
  g_atomic_rc_box_release_full (group, group_clear);
}

gsize
fsc_stack_group_get_size_bytes (const FscStackGroup *group)
{
  return group->n_words * sizeof *group->words + group->n_vectors * sizeof *group->vectors;
}

FscStackSlice
fsc_stack_group_get_slice (const FscStackGroup *group, int slice)
{
  return (FscStackSlice){ group->layout, fsc_stack_chain_make (group->layout.slices, slice),
                          group->paddings[slice], group->words, group->vectors };
}

/* The area of a level, pixel for pixel. Its view is good for its size alone. */
static FscPicture *
decode_area (const FscStackGroup *group, int slice, const FscStackSampling *sampling,
             GError **error)
{
  FscContext *context = group->context;
  FscStackSlice source = fsc_stack_group_get_slice (group, slice);
  FscView size = { .width = sampling->area.width, .height = sampling->area.height };
  g_autoptr (FscPicture) area
      = fsc_picture_new (context, &size, group->layout.shape.channels, error);

  if (!area
      || !context->backend->stack->decode (context, &source, sampling->level, &sampling->area,
                                           area->values, error))
    return NULL;
  return g_steal_pointer (&area);
}

FscPicture *
fsc_stack_group_draw (const FscStackGroup *group, int slice, const FscView *view, GError **error)
{
  g_return_val_if_fail (slice >= 0 && slice < group->layout.slices, NULL);

  FscStackSampling sampling;

  if (!fsc_stack_sampling_init (&sampling, &group->layout, view, error))
    return NULL;

  g_autoptr (FscPicture) area = decode_area (group, slice, &sampling, error);

  if (!area)
    return NULL;
  if (sampling.exact)
    {
      area->view = *view;
      return g_steal_pointer (&area);
    }

  g_autoptr (FscPicture) picture = fsc_picture_new (group->context, view, area->channels, error);

  if (!picture
      || !group->context->backend->stack->resample (group->context, &sampling, area->channels,
                                                    area->values, picture->values, error))
    return NULL;
  return g_steal_pointer (&picture);
}

FscImage *
fsc_stack_group_decode (const FscStackGroup *group, int slice, GError **error)
{
  const FscShape *shape = &group->layout.shape;
  FscView whole = { .scale = 1, .width = shape->width, .height = shape->height };
  g_autoptr (FscPicture) picture = fsc_stack_group_draw (group, slice, &whole, error);
  FscImage *image = picture ? fsc_picture_to_image (picture, shape, error) : NULL;

  if (image)
    image->padding = group->paddings[slice];
  return image;
}
