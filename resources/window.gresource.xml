<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/fractoscope/Fractoscope">
    <file>gschemas.compiled</file>
    <file alias="icons/org.fractoscope.Fractoscope.png">icons/hicolor/128x128/apps/org.fractoscope.Fractoscope.png</file>
    <file>sample.nii.gz</file>
    <file>shaders/picture.frag</file>
    <file>shaders/picture.vert</file>
    <file>style/fractoscope.css</file>
    <file>ui/activity-bar.ui</file>
    <file>ui/encode-chooser.ui</file>
    <file>ui/encode-panel.ui</file>
    <file>ui/export-dialog.ui</file>
    <file>ui/figures-page.ui</file>
    <file>ui/levels-page.ui</file>
    <file>ui/measurement-page.ui</file>
    <file>ui/message-bar.ui</file>
    <file>ui/playback-bar.ui</file>
    <file>ui/preset-row.ui</file>
    <file>ui/report-view.ui</file>
    <file>ui/slice-bar.ui</file>
    <file>ui/status-line.ui</file>
    <file>ui/tags-page.ui</file>
    <file>ui/tool-bar.ui</file>
    <file>ui/volume-bar.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
