<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/fractoscope/Fractoscope/shaders">
    <file>stack.vert</file>
    <file>stack-finish.frag</file>
    <file>stack-level.frag</file>
    <file>stack-resample.frag</file>
  </gresource>
</gresources>
