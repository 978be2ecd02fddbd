<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-emberbox-model+json">
    <comment>Emberbox model</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.model.json"/>
  </mime-type>
  <mime-type type="application/x-emberbox-effect+json">
    <comment>Emberbox effect</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.fx.json"/>
  </mime-type>
  <mime-type type="application/x-emberbox-pack">
    <comment>Emberbox pack</comment>
    <glob pattern="*.ebpack"/>
    <magic><match type="string" offset="0" value="EBPACK"/></magic>
  </mime-type>
</mime-info>
