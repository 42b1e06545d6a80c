#include "ui/viewport/camera.h"

#include <math.h>

/* A shorter flight answers a key or the wheel, and so sets off at full speed. */
#define LEISURELY_SECONDS 0.5

/* Zooms that differ by less than this share are the same. */
#define SAME_ZOOM 1e-6

FscCamera
fsc_camera_zoom_about (FscCamera camera, double zoom, double x, double y)
{
  double shrink = camera.zoom / zoom;

  return (FscCamera){ x + (camera.x - x) * shrink, y + (camera.y - y) * shrink, zoom };
}

gboolean
fsc_flight_has_landed (const FscFlight *flight)
{
  return flight->elapsed_seconds >= flight->seconds;
}

static double
ease (const FscFlight *flight)
{
  double t = flight->elapsed_seconds / flight->seconds;

  return flight->seconds < LEISURELY_SECONDS ? 1 - pow (1 - t, 3) : t * t * (3 - 2 * t);
}

FscCamera
fsc_flight_get_camera (const FscFlight *flight)
{
  if (fsc_flight_has_landed (flight))
    return flight->to;

  FscCamera from = flight->from, to = flight->to;
  double share = ease (flight);
  double gain = to.zoom / from.zoom;
  double zoom = from.zoom * pow (gain, share);

  /* The centre moves in step with the width of the view, which is 1 / zoom. */
  if (fabs (gain - 1) > SAME_ZOOM)
    share = (1 - from.zoom / zoom) / (1 - 1 / gain);
  return (FscCamera){ from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, zoom };
}
