<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="image/x-fractoscope">
    <comment>Fractoscope image</comment>
    <glob pattern="*.fsc"/>
    <magic priority="50">
      <match type="string" offset="0" value="\211FSC"/>
    </magic>
  </mime-type>
</mime-info>
