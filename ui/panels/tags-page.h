/* The tags of the slice on screen, with a search. Adds the action "find-tag". */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_TAGS_PAGE (fsc_tags_page_get_type ())
G_DECLARE_FINAL_TYPE (FscTagsPage, fsc_tags_page, FSC, TAGS_PAGE, GtkBox)

GtkWidget *fsc_tags_page_new (FscWorkspace *workspace);

G_END_DECLS
