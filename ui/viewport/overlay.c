#include "ui/viewport/overlay.h"

G_DEFINE_INTERFACE (FscOverlay, fsc_overlay, G_TYPE_OBJECT)

static void
fsc_overlay_default_init (FscOverlayInterface *iface)
{
}
