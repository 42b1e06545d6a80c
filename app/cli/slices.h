/* The inputs of `encode` as one series. */
#pragma once

#include "app/cli/invocation.h"

G_BEGIN_DECLS

/* One file of any format, the DICOM series among several files or in a folder, or else pictures of
 * one shape as the slices of a stack: in the order given, and those of a folder by name. Refuses
 * inputs that hold several series, or any that is damaged. */
FscSeries *fsc_slices_open (FscInvocation *invocation, GError **error);

/* The same, but leaves out the files and frames that cannot be read, which the metadata records. */
FscSeries *fsc_slices_open_incomplete (FscInvocation *invocation, GError **error);

G_END_DECLS
