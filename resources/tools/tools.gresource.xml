<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/fractoscope/Fractoscope/ui">
    <file>export-dialog.ui</file>
    <file>figures-page.ui</file>
    <file>job-indicator.ui</file>
    <file>levels-page.ui</file>
    <file>preset-row.ui</file>
    <file>tags-page.ui</file>
    <file>tool-buttons.ui</file>
    <file>tool-menus.ui</file>
    <file>tools.css</file>
  </gresource>
</gresources>
