/* The text in the corners of each pane, with the lossy label and the probe. It follows the window's
 * actions "corner-text" and "patient-details". */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_CORNER_TEXT (fsc_corner_text_get_type ())
G_DECLARE_FINAL_TYPE (FscCornerText, fsc_corner_text, FSC, CORNER_TEXT, FscTool)

typedef enum
{
  FSC_PRIVACY_AS_SET,
  FSC_PRIVACY_ANONYMOUS,
  FSC_PRIVACY_PERSONAL,
} FscPrivacy;

/* Overrules the settings, for an export or a presentation. Gives what held before. */
FscPrivacy fsc_corner_text_set_privacy (FscCornerText *self, FscPrivacy privacy);

G_END_DECLS
