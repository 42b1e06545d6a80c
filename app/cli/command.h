/* The commands of fractoscope-cli, each in the file of its name. */
#pragma once

#include "app/cli/invocation.h"

G_BEGIN_DECLS

typedef struct
{
  const char *name;
  const char *synopsis;
  const char *summary;
  int least_inputs, most_inputs;
  gboolean writes;       /* it needs -o */
  gboolean may_write;    /* it takes -o, and does without */
  gboolean takes_frame;  /* it has --frame */
  gboolean wants_device; /* under "auto" its work may be worth starting CUDA for */
  const GOptionEntry *options;

  /* Fills the invocation's result. A G_OPTION_ERROR is bad usage. */
  gboolean (*run) (FscInvocation *invocation, GError **error);
} FscSubcommand;

/* An option whose value the command parses. File names reach it as they are, in any locale. */
#define FSC_OPTION(name, variable, placeholder, help)                                              \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_FILENAME, variable, help, placeholder                                 \
  }

#define FSC_FLAG(name, variable, help)                                                             \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_NONE, variable, help                                                  \
  }

extern const FscSubcommand fsc_command_encode, fsc_command_decode, fsc_command_zoom,
    fsc_command_render, fsc_command_grey, fsc_command_texture, fsc_command_compare,
    fsc_command_info, fsc_command_bench, fsc_command_verify, fsc_command_assess, fsc_command_find,
    fsc_command_get, fsc_command_send;

G_END_DECLS
