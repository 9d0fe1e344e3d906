<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
       xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">
  <resources>
    <basematerials id="1"><base name="red" displaycolor="#FF0000"/><base name="glass" displaycolor="#0000FF33"/></basematerials>
    <m:colorgroup id="2"><m:color color="#FF8000"/><m:color color="#00FF00"/></m:colorgroup>
    <m:texture2d id="3" path="/3D/paint.tga" tilestyleu="mirror"/>
    <m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="0"/><m:tex2coord u="0.25" v="0"/></m:texture2dgroup>
    <m:compositematerials id="5" matid="1" matindices="0 1"><m:composite values="0.8 0.2"/></m:compositematerials>
    <m:multiproperties id="6" pids="5"><m:multi pindices="0"/></m:multiproperties>
    <object id="10" name="glass" pid="1" pindex="1">
      <mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles>
      </mesh>
    </object>
    <object id="11" name="colored">
      <mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2" pid="2" p1="0" p2="1" p3="0"/></triangles>
      </mesh>
    </object>
    <object id="12" name="mapped">
      <mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2" pid="4" p1="0" p2="1" p3="0"/></triangles>
      </mesh>
    </object>
    <object id="13" name="mixed" pid="6" pindex="0">
      <mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles>
      </mesh>
    </object>
    <object id="14" name="assembly">
      <components><component objectid="10" transform="2 0 0 0 2 0 0 0 2 0 0 0"/></components>
    </object>
    <object id="15" name="unbuilt">
      <mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles>
      </mesh>
    </object>
  </resources>
  <build>
    <item objectid="14" transform="1 0 0 0 1 0 0 0 1 5 0 0"/>
    <item objectid="11"/><item objectid="12"/><item objectid="13"/>
  </build>
</model>
