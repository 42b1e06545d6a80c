#include "ui/panels/tags-page.h"

#include "codec/io/tags.h"
#include "ui/resources.h"
#include "ui/study/follow.h"

#define INDENT_PIXELS 12

enum
{
  COLUMN_MARKUP,
  COLUMN_INDENT,
};

struct _FscTagsPage
{
  GtkBox parent;
  GtkEntry *search;
  GtkListStore *tags;
  GtkLabel *count;
  FscWorkspace *workspace;
};

G_DEFINE_FINAL_TYPE (FscTagsPage, fsc_tags_page, GTK_TYPE_BOX)

static char *
fold (const char *text)
{
  g_autofree char *normal = g_utf8_normalize (text, -1, G_NORMALIZE_ALL);

  return g_utf8_casefold (normal, -1);
}

/* Every word must be in the number, the name or the value. */
static gboolean
matches (const FscTag *tag, char *const *words)
{
  g_autofree char *whole = g_strjoin (" ", tag->id, tag->name, tag->value, NULL);
  g_autofree char *folded = fold (whole);

  while (*words && strstr (folded, *words))
    words++;
  return *words == NULL;
}

static void
add_row (FscTagsPage *self, const FscTag *tag)
{
  g_autofree char *markup
      = g_markup_printf_escaped ("<span size='small' alpha='60%%'>%s%s%s</span>\n%s", tag->id,
                                 *tag->id ? " " : "", tag->name, tag->value);

  gtk_list_store_insert_with_values (self->tags, NULL, -1, COLUMN_MARKUP, markup, COLUMN_INDENT,
                                     tag->depth * INDENT_PIXELS, -1);
}

static void
update (FscTagsPage *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  const FscSlice *slice = self->workspace->model->slice;
  g_autoptr (GPtrArray) all = fsc_tags_list (slice ? fsc_slice_get_image (slice)->meta : NULL);
  g_autofree char *query = fold (gtk_entry_get_text (self->search));
  g_auto (GStrv) words = g_strsplit (query, " ", -1);

  gtk_list_store_clear (self->tags);
  for (guint i = 0; i < all->len; i++)
    if (matches (g_ptr_array_index (all, i), words))
      add_row (self, g_ptr_array_index (all, i));

  int found = gtk_tree_model_iter_n_children (GTK_TREE_MODEL (self->tags), NULL);
  g_autofree char *count = g_strdup_printf ("%d of %u tags", found, all->len);

  gtk_label_set_text (self->count, all->len ? count : "No tags");
}

/* Gives the keys back to the image. */
static void
on_stop_search (FscTagsPage *self)
{
  gtk_entry_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->workspace->viewport));
}

static void
find_tag (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscTagsPage *self = data;

  g_action_group_activate_action (G_ACTION_GROUP (self->workspace->window), "page",
                                  g_variant_new_string ("tags"));
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
fsc_tags_page_class_init (FscTagsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("tags-page"));
  gtk_widget_class_bind_template_child (widget_class, FscTagsPage, search);
  gtk_widget_class_bind_template_child (widget_class, FscTagsPage, tags);
  gtk_widget_class_bind_template_child (widget_class, FscTagsPage, count);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, on_stop_search);
}

static void
fsc_tags_page_init (FscTagsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_tags_page_new (FscWorkspace *workspace)
{
  static const GActionEntry actions[] = { { "find-tag", find_tag } };
  FscTagsPage *self = g_object_new (FSC_TYPE_TAGS_PAGE, NULL);

  self->workspace = workspace;
  g_action_map_add_action_entries (G_ACTION_MAP (workspace->window), actions,
                                   G_N_ELEMENTS (actions), self);
  fsc_follow (workspace, "slice-changed", update, self);
  return GTK_WIDGET (self);
}
