/* Where a row of a tree view is, for the fixture's pointer. */
#pragma once

#include "tests/ui/fixture.h"

/* Its middle, in the first viewport's coordinates; the view may be in a dialog. */
static inline GdkPoint
fsc_fixture_locate_row (FscFixture *fixture, GtkWidget *view, const char *row)
{
  g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_string (row);
  GtkWidget *top = GTK_WIDGET (fixture->window);
  GdkRectangle area = { 0 };
  GdkPoint at, origin;

  fsc_fixture_move (fixture, (GdkPoint){ 0 });
  gtk_tree_view_get_background_area (GTK_TREE_VIEW (view), path, NULL, &area);
  g_assert_cmpint (area.height, >, 0);
  gdk_window_get_root_coords (gtk_tree_view_get_bin_window (GTK_TREE_VIEW (view)),
                              gtk_widget_get_allocated_width (view) / 2, area.y + area.height / 2,
                              &at.x, &at.y);
  gtk_widget_translate_coordinates (GTK_WIDGET (fixture->viewport), top, 0, 0, &origin.x,
                                    &origin.y);
  gdk_window_get_root_coords (gtk_widget_get_window (top), origin.x, origin.y, &origin.x,
                              &origin.y);
  return (GdkPoint){ at.x - origin.x, at.y - origin.y };
}
