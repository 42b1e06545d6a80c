/* The real window on the test's X display, driven by real pointer and key events. Each input call
 * returns once the window has handled the event. Points are in the viewport's coordinates. */
#pragma once

#include "ui/window/window.h"

typedef struct
{
  FscWindow *window; /* NULL once it is destroyed */
  FscWorkspace *workspace;
  FscStore *store;
  /* A viewport, at first the first, and its parts. */
  FscViewportModel *model;
  FscViewState *view;
  FscPlayback *playback;
  FscViewport *viewport;
  const char *folder; /* empty at first, and removed afterwards */
} FscFixture;

typedef void (*FscFixtureFunc) (FscFixture *fixture);

/* In place of g_test_init (). */
void fsc_fixture_init (int *argc, char ***argv);

/* Adds a test that gets a new, empty window of 1280x720 with default settings. */
void fsc_fixture_add (const char *path, FscFixtureFunc func);

/* Runs the main loop until `condition` holds, and fails the test if it does not in a minute. */
#define FSC_WAIT_UNTIL(condition)                                                                  \
  for (gint64 since_us = g_get_monotonic_time (); !(condition);)                                   \
  fsc_fixture_spin (since_us, G_STRLOC ": " #condition)

void fsc_fixture_spin (gint64 since_us, const char *awaited);

/* Waits until no load, encode, save or animation runs and the final picture is drawn. */
void fsc_fixture_settle (FscFixture *self);

/* Writes an image into the folder, in the format of the name's ending, and gives its path. */
char *fsc_fixture_write_image (FscFixture *self, const char *name, FscImage *image);
char *fsc_fixture_write_series (FscFixture *self, const char *name, FscSeries *series);

/* These three settle. The encode has the panel's settings, and its animation is skipped. */
void fsc_fixture_open (FscFixture *self, const char *path);
void fsc_fixture_encode (FscFixture *self);
void fsc_fixture_save (FscFixture *self, const char *path);

/* Activates a window action, such as "invert" or "comparison::wipe". */
void fsc_fixture_activate (FscFixture *self, const char *detailed_name);

/* Presses and releases a key, written as an accelerator such as "<Control>z". */
void fsc_fixture_press_key (FscFixture *self, const char *accelerator);

void fsc_fixture_move (FscFixture *self, GdkPoint to);
void fsc_fixture_drag (FscFixture *self, int button, GdkPoint from, GdkPoint to);
void fsc_fixture_click (FscFixture *self, int button, GdkPoint at);
void fsc_fixture_click_widget (FscFixture *self, GtkWidget *widget);

void fsc_fixture_double_click (FscFixture *self, GdkPoint at);

/* Makes the viewport at this place the fixture's. It does not activate it. */
void fsc_fixture_turn_to (FscFixture *self, int place);

/* Turns the wheel where the pointer is; positive is down. */
void fsc_fixture_scroll (FscFixture *self, int notches, GdkModifierType modifiers);

/* The descendant of the window with this template id or widget name, which must exist. */
GtkWidget *fsc_fixture_find (FscFixture *self, const char *name);
GtkWidget *fsc_fixture_find_in (GtkWidget *ancestor, const char *name);

/* The visible window of this type, or NULL. */
GtkWidget *fsc_fixture_find_toplevel (GType type);

/* Where a point of the image is in the first pane. */
GdkPoint fsc_fixture_locate (FscFixture *self, double x, double y);

/* The colour drawn at a point, as 0xRRGGBB. */
guint32 fsc_fixture_read_pixel (FscFixture *self, GdkPoint at);

/* Settles, and checks the middle of the first pane against `image` in the current window. The image
 * must be magnified as plain pixels. */
void fsc_fixture_assert_shows (FscFixture *self, const FscImage *image);

#define FSC_FIXTURE_SIDE 96
#define FSC_FIXTURE_PATIENT "Testcase^Zed"

/* Writes and opens a CT series of phantoms with pixels of 0.5 mm, and gives its path. */
char *fsc_fixture_open_ct (FscFixture *self, int n_slices);

/* Drags between two points of the image. */
void fsc_fixture_drag_on_image (FscFixture *self, double x0, double y0, double x1, double y1);

/* How many pixels of the viewport have about this colour. */
int fsc_fixture_count_ink (FscFixture *self, guint32 ink);

void fsc_fixture_type (FscFixture *self, const char *letters);
