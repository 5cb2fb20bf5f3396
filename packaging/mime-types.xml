<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that tripod reads and shared-mime-info 2.2 does not know. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <magic>
      <match type="string" offset="0" value="LASF"/>
    </magic>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="model/x-pts">
    <comment>PTS point cloud</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pts"/>
  </mime-type>
  <!-- The low weight leaves the extension to a chemistry program that claims it. -->
  <mime-type type="model/x-xyz">
    <comment>XYZ point cloud</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.xyz" weight="40"/>
  </mime-type>
</mime-info>
