/* Steps through the places of a series where the error is largest, and marks the current one. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_ERROR_FINDER (fsc_error_finder_get_type ())
G_DECLARE_FINAL_TYPE (FscErrorFinder, fsc_error_finder, FSC, ERROR_FINDER, FscTool)

G_END_DECLS
