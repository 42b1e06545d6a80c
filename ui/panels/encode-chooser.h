/* Two lists, which choose what the comparison views compare: the original or any kept encode, with
 * any other. Each also offers JPEG 2000 at the size of the encode in view. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_ENCODE_CHOOSER (fsc_encode_chooser_get_type ())
G_DECLARE_FINAL_TYPE (FscEncodeChooser, fsc_encode_chooser, FSC, ENCODE_CHOOSER, GtkGrid)

void fsc_encode_chooser_bind (FscEncodeChooser *self, FscWorkspace *workspace);

G_END_DECLS
