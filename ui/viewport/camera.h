/* Where the view looks, and its flights from one place to another. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The image point in the middle of each pane, and the zoom, in device pixels to an image pixel.
 * With non-square pixels the zoom counts their shorter side. */
typedef struct
{
  double x, y;
  double zoom;
} FscCamera;

typedef struct
{
  FscCamera from, to;
  double seconds, elapsed_seconds;
} FscFlight;

/* The camera at another zoom that leaves the image point (x, y) where it is on the screen. */
FscCamera fsc_camera_zoom_about (FscCamera camera, double zoom, double x, double y);

gboolean fsc_flight_has_landed (const FscFlight *flight);

/* Where the flight is now. The image point that both ends show in one place stays there. */
FscCamera fsc_flight_get_camera (const FscFlight *flight);

G_END_DECLS
