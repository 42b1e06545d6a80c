<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/fractoscope/Fractoscope/ui">
    <file>query-dialog.ui</file>
    <file>send-dialog.ui</file>
    <file>servers-dialog.ui</file>
  </gresource>
</gresources>
