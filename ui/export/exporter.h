/* The "export-" actions, which ask where their subject should go and write it there. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_EXPORTER (fsc_exporter_get_type ())
G_DECLARE_FINAL_TYPE (FscExporter, fsc_exporter, FSC, EXPORTER, FscTool)

G_END_DECLS
