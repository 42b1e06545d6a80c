<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/fractoscope/Fractoscope/demonstration">
    <file>recording-dialog.ui</file>
    <file>window.ui</file>
  </gresource>
  <gresource prefix="/org/fractoscope/Fractoscope/shaders">
    <file>slide.frag</file>
    <file>slide.vert</file>
  </gresource>
</gresources>
