<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/fractoscope/Fractoscope/ui">
    <file>assess-dialog.ui</file>
    <file>assess-page.ui</file>
    <file>blind-dialog.ui</file>
  </gresource>
</gresources>
