/* row.h for the host, built with AVX2 and without. */
#pragma once

#include "codec/bounded/stream.h"

typedef struct
{
  FscStreamState state;
  FscStreamScratch scratch __attribute__ ((aligned (64)));
} FscStreamWorkspace;

typedef void (*FscRowFunc) (const FscStream *stream, FscStreamWorkspace *workspace, int y,
                            gboolean reading);

void fsc_bounded_code_row_portable (const FscStream *stream, FscStreamWorkspace *workspace, int y,
                                    gboolean reading);
void fsc_bounded_code_row_avx2 (const FscStream *stream, FscStreamWorkspace *workspace, int y,
                                gboolean reading);
