<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <enum id="org.fractoscope.Fractoscope.Mode">
    <value nick="fractal" value="0"/>
    <value nick="detail" value="1"/>
    <value nick="bounded" value="2"/>
    <value nick="recommended" value="3"/>
    <value nick="exact" value="4"/>
  </enum>
  <enum id="org.fractoscope.Fractoscope.Effort">
    <value nick="normal" value="0"/>
    <value nick="fast" value="1"/>
    <value nick="exhaustive" value="2"/>
  </enum>
  <schema id="org.fractoscope.Fractoscope" path="/org/fractoscope/Fractoscope/">
    <key name="window-size" type="(ii)">
      <default>(1280, 720)</default>
      <summary>The width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximised</summary>
    </key>
    <key name="side-panel" type="b">
      <default>true</default>
      <summary>Whether the side panel shows</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>The files and folders that were opened last, the latest first</summary>
    </key>
    <key name="magnifier" type="s">
      <choices>
        <choice value="fractal"/>
        <choice value="stored-code"/>
        <choice value="lanczos"/>
        <choice value="pixels"/>
      </choices>
      <default>"lanczos"</default>
      <summary>How the image is drawn above its own size</summary>
    </key>
    <key name="encode-mode" enum="org.fractoscope.Fractoscope.Mode">
      <default>"recommended"</default>
      <summary>The mode of the encoder</summary>
    </key>
    <key name="encode-ratio" type="d">
      <range min="2" max="100"/>
      <default>10</default>
      <summary>The compression ratio, on the bits stored</summary>
    </key>
    <key name="encode-max-error" type="i">
      <range min="0" max="64"/>
      <default>2</default>
      <summary>The error bound of the bounded mode, in stored values</summary>
    </key>
    <key name="encode-bound" type="s">
      <choices>
        <choice value="values"/>
        <choice value="window"/>
        <choice value="presets"/>
      </choices>
      <default>"values"</default>
      <summary>Whether that bound is on the values, or on the grey levels of the current window or of every preset</summary>
    </key>
    <key name="encode-max-grey-error" type="i">
      <range min="0" max="64"/>
      <default>2</default>
      <summary>The error bound in grey levels, of 255</summary>
    </key>
    <key name="encode-effort" enum="org.fractoscope.Fractoscope.Effort">
      <default>"normal"</default>
      <summary>How much of the codebook the encoder searches</summary>
    </key>
    <key name="assess-ratios" type="s">
      <default>"5, 10, 20, 40"</default>
      <summary>The ratios of an assessment</summary>
    </key>
    <key name="playback-speed" type="d">
      <range min="0.5" max="16"/>
      <default>3</default>
      <summary>The speed of the decode animation, in iterations a second</summary>
    </key>
    <key name="corner-text" type="b">
      <default>true</default>
      <summary>Whether the corners of the image carry text</summary>
    </key>
    <key name="patient-details" type="b">
      <default>true</default>
      <summary>Whether that text names the patient</summary>
    </key>
    <key name="window-presets" type="a(sdd)">
      <default>[]</default>
      <summary>The user's own windows: name, centre and width</summary>
    </key>
    <key name="pacs-servers" type="a(ssbsb)">
      <default>[]</default>
      <summary>Each PACS: name, AE@HOST:PORT, whether it uses TLS, the file of trusted certificates, and whether to retrieve by C-MOVE</summary>
    </key>
    <key name="pacs-server" type="s">
      <default>""</default>
      <summary>The name of the PACS that was used last</summary>
    </key>
    <key name="pacs-ae-title" type="s">
      <default>"FRACTOSCOPE"</default>
      <summary>Our own AE title</summary>
    </key>
    <key name="pacs-port" type="i">
      <range min="1" max="65535"/>
      <default>11112</default>
      <summary>The port that is open during a C-MOVE</summary>
    </key>
    <key name="pacs-certificate" type="s">
      <default>""</default>
      <summary>Our own TLS certificate, a PEM file</summary>
    </key>
    <key name="pacs-key" type="s">
      <default>""</default>
      <summary>Its private key, a PEM file</summary>
    </key>
    <key name="pacs-timeout" type="i">
      <range min="1" max="3600"/>
      <default>30</default>
      <summary>The seconds for which a PACS may be silent</summary>
    </key>
    <key name="pacs-folder" type="s">
      <default>""</default>
      <summary>Where retrieved studies go; empty for fractoscope/pacs in the user's data folder</summary>
    </key>
  </schema>
</schemalist>
