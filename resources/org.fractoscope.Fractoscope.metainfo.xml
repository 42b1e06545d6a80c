<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.fractoscope.Fractoscope</id>
  <name>Fractoscope</name>
  <summary>Encode scans as fractals, and see what changed</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Fractoscope is a fractal image codec and viewer for radiology and microscopy. It encodes a
      scan on the graphics card or the processor, shows the decode converge, and lets you compare,
      measure and magnify the reconstruction.
    </p>
    <p>It is not a certified medical device.</p>
  </description>
  <launchable type="desktop-id">org.fractoscope.Fractoscope.desktop</launchable>
  <provides>
    <binary>fractoscope</binary>
    <binary>fractoscope-cli</binary>
    <mediatype>image/x-fractoscope</mediatype>
    <mediatype>application/dicom</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="2.0.0" date="2026-12-26">
      <description>
        <ul>
          <li>Maps between the slices of a series, and bounds in displayed grey levels</li>
          <li>Exact archives, which give back the files byte for byte</li>
          <li>Up to four linked viewports, with planes and slabs</li>
          <li>A lesion test, a blind test and a report, to choose a setting</li>
          <li>Querying, retrieving from and sending to a PACS</li>
          <li>A full-screen demonstration, and a sharper magnifier</li>
        </ul>
      </description>
    </release>
    <release version="1.0.0" date="2026-12-25"/>
  </releases>
</component>
