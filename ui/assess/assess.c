#include "ui/assess/assess.h"

#include "ui/assess/assess-page.h"
#include "ui/assess/lesion-tool.h"

static const FscCommand commands[] = {
  { "Assess", "_Lesion Test", "win.lesion-test", { "<Control>l" } },
  { "Assess", "Go to the _Next Lesion", "win.next-lesion(1)", { "j" } },
  { "Assess", "Go to the _Previous Lesion", "win.next-lesion(-1)", { "<Shift>j" } },
  { "Assess" },
  { "Assess", "_Blind Test…", "win.blind-test", { "<Control><Shift>b" } },
  { "Assess", "_Assess All Methods…", "win.assess", { "<Control><Shift>q" } },
  { 0 },
};

void
fsc_assess_attach (FscWindow *window)
{
  FscWorkspace *workspace = fsc_window_get_workspace (window);

  fsc_tool_attach (workspace, FSC_TYPE_LESION_TOOL);
  fsc_window_add_page (window, "assess", "Assess", fsc_assess_page_new (workspace));
  fsc_window_add_commands (window, commands);
}
