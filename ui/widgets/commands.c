#include "ui/widgets/commands.h"

const FscCommand fsc_window_commands[] = {
  { "Files", "Open files", "win.open", { "<Control>o" } },
  { "Files", "Open a folder", "win.open-folder", { "<Control><Shift>o" } },
  { "Files", "Pair with the original file", "win.pair", { "<Control>j" } },
  { "Files", "Pair with the original folder", "win.pair-folder", { "<Control><Shift>j" } },
  { "Files", "Save", "win.save", { "<Control>s" } },
  { "Files", "Save as", "win.save-as", { "<Control><Shift>s" } },
  { "Files", "Close the series", "win.close-series", { "<Control>w" } },

  { "Encode and decode", "Encode", "win.encode", { "<Control>e" } },
  { "Encode and decode", "Cancel", "win.cancel", { "<Control>period" } },
  { "Encode and decode", "Play or pause the decode", "win.play", { "space" } },
  { "Encode and decode", "Previous iteration", "win.step(-1)", { "Left" } },
  { "Encode and decode", "Next iteration", "win.step(1)", { "Right" } },
  { "Encode and decode", "Start from an image file", "win.choose-start", { "<Control>b" } },

  { "Slices", "Previous slice", "win.move-slice(-1)", { "Up" } },
  { "Slices", "Next slice", "win.move-slice(1)", { "Down" } },
  { "Slices", "Ten slices back", "win.move-slice(-10)", { "Page_Up" } },
  { "Slices", "Ten slices on", "win.move-slice(10)", { "Page_Down" } },
  { "Slices", "First slice", "win.first-slice", { "Home" } },
  { "Slices", "Last slice", "win.last-slice", { "End" } },
  { "Slices", "Cine", "win.cine", { "c" } },

  { "Compare", "Reconstruction", "win.comparison::reconstruction", { "F1" } },
  { "Compare", "Original", "win.comparison::original", { "F2" } },
  { "Compare", "Side by side", "win.comparison::side-by-side", { "F3" } },
  { "Compare", "Wipe", "win.comparison::wipe", { "F4" } },
  { "Compare", "Flicker", "win.comparison::flicker", { "F5" } },
  { "Compare", "Difference", "win.comparison::difference", { "F6" } },
  { "Compare", "Two magnifiers", "win.comparison::magnifiers", { "F7" } },

  { "Magnify", "Zoom in", "win.zoom-in", { "plus", "equal", "KP_Add" } },
  { "Magnify", "Zoom out", "win.zoom-out", { "minus", "KP_Subtract" } },
  { "Magnify", "Fit", "win.zoom-fit", { "f" } },
  { "Magnify", "Actual size", "win.zoom-actual", { "<Control>1" } },
  { "Magnify", "Loupe", "win.loupe", { "l" } },
  { "Magnify", "Fractal magnifier", "win.magnifier::fractal", { "<Alt>1" } },
  { "Magnify", "Stored code", "win.magnifier::stored-code", { "<Alt>2" } },
  { "Magnify", "Lanczos", "win.magnifier::lanczos", { "<Alt>3" } },
  { "Magnify", "Pixels", "win.magnifier::pixels", { "<Alt>4" } },

  { "View", "Invert", "win.invert", { "i" } },
  { "View", "Rotate right", "win.reorient::right", { "r" } },
  { "View", "Rotate left", "win.reorient::left", { "<Shift>r" } },
  { "View", "Flip horizontally", "win.reorient::horizontal", { "h" } },
  { "View", "Flip vertically", "win.reorient::vertical", { "v" } },
  { "View", "Reset the view", "win.reset", { "Escape" } },

  { "Window", "Series list", "win.series-list", { "F8" } },
  { "Window", "Side panel", "win.side-panel", { "F9" } },
  { "Window", "Main menu", "win.main-menu", { "F10" } },
  { "Window", "Full screen", "win.full-screen", { "F11" } },
  { "Window", "New window", "app.new-window", { "<Control>n" } },
  { "Window", "Quit", "app.quit", { "<Control>q" } },
  { 0 },
};

void
fsc_commands_install (const FscCommand *commands, GtkApplication *application)
{
  for (const FscCommand *command = commands; command->action; command++)
    gtk_application_set_accels_for_action (application, command->action, command->accelerators);
}
