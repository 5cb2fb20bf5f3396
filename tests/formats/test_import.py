"""The formats that come through assimp."""
import base64
import json
import struct
import unittest
import zipfile
from pathlib import Path
from typing import Any

from model_test import FILES, ModelTest
from product import SANITIZED

# Each sample is the triangle (0, 0, 0), (1, 0, 0), (0, 0, 2).
CORNERS = (0, 0, 0, 1, 0, 0, 0, 0, 2)

COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>{up}</up_axis></asset>
<library_geometries><geometry id="part"><mesh>
<source id="points"><float_array id="numbers" count="9">0 0 0 1 0 0 0 0 2</float_array>
<technique_common><accessor source="#numbers" count="3" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#vertices" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes>{library}</library_nodes>
<library_visual_scenes><visual_scene id="scene">
<node><instance_geometry url="#part"/></node>
<node><translate> 0 5 0 </translate><instance_geometry url="#part"/>{extra}</node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
"""

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
P: "UpAxis", "int", "Integer", "",%d
}
}
Objects: {
Geometry: 1, "Geometry::part", "Mesh" {
Vertices: *9 {
a: 0,0,0,1,0,0,0,0,2
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Model: 2, "Model::part", "Mesh" {
Version: 232
Properties70: {
P: "Lcl Translation", "Lcl Translation", "", "A",0,5,0
}
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
}
"""

MODEL_3MF = """<?xml version="1.0"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1" type="model"><mesh>
<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="2"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/></triangles>
</mesh></object></resources>
<build><item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 5 0"/></build>
</model>
"""

RELATIONSHIPS_3MF = """<?xml version="1.0"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="r" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"""


def collada(library: str, extra: str) -> str:
    return COLLADA.format(up="Y_UP", library=library, extra=extra)


def doubling_collada(levels: int) -> str:
    level = '<node id="n{0}"><instance_node url="#n{1}"/><instance_node url="#n{1}"/></node>'
    leaf = f'<node id="n{levels}"><instance_geometry url="#part"/></node>'
    library = "".join(level.format(i, i + 1) for i in range(levels))
    return collada(library + leaf, '<instance_node url="#n0"/>')


def chunk_3ds(kind: int, *parts: bytes) -> bytes:
    return struct.pack("<HI", kind, 6 + sum(map(len, parts))) + b"".join(parts)


class OtherFormats(ModelTest):
    def test_collada_keeps_its_instances_coordinates_and_up_axis(self) -> None:
        for up, encoding in (("y", "utf-8"), ("z", "utf-16")):
            text = COLLADA.format(up=f"{up.upper()}_UP", library="", extra="")
            info = self.info(self.write("model.dae", text.encode(encoding)))
            self.assertEqual((info["triangles"], info["meshes"], info["up"]), (2, 1, up))
            self.assert_bounds(info, [0, 0, 0], [1, 5, 2])

    def test_fbx(self) -> None:
        for axis, up, encoding in ((1, "y", "utf-8"), (2, "z", "utf-8-sig"), (1, "y", "utf-16")):
            info = self.info(self.write("model.fbx", (FBX % axis).encode(encoding)))
            self.assertEqual((info["triangles"], info["up"]), (1, up))
            self.assert_bounds(info, [0, 5, 0], [1, 5, 2])
        self.assert_refused(self.write("cut.fbx", (FBX % 1)[:200]), "truncated")
        self.assert_refused(self.write("range.fbx", (FBX % 1).replace("0,1,-3", "0,1,-9")), "out of range")
        self.assert_refused(self.write("old.fbx", (FBX % 1).replace("7400", "6100")), "FBX 6")

    def test_3mf(self) -> None:
        with zipfile.ZipFile(self.folder / "model.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("_rels/.rels", RELATIONSHIPS_3MF)
            archive.writestr("3D/3dmodel.model", MODEL_3MF)
        info = self.info(self.folder / "model.3mf")
        self.assertEqual((info["triangles"], info["meshes"], info["up"]), (2, 1, "z"))
        self.assert_bounds(info, [0, 0, 0], [1, 5, 2])

    def test_3mf_with_a_part_for_each_object(self) -> None:
        components = "".join(f'<component p:path="/3D/Objects/{name}.model" objectid="1"/>' for name in "ab")
        with zipfile.ZipFile(self.folder / "plate.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("_rels/.rels", RELATIONSHIPS_3MF)
            archive.writestr("3D/Objects/a.model", MODEL_3MF)
            archive.writestr("3D/Objects/b.model", MODEL_3MF.replace('z="2"', 'z="-4"'))
            archive.writestr("3D/3dmodel.model",
                             f'<model xmlns:p="production"><resources><object id="1"><components>{components}'
                             '</components></object></resources><build>'
                             '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 5 0"/></build></model>')
        info = self.info(self.folder / "plate.3mf")
        self.assertEqual(info["area"], 3)
        self.assert_bounds(info, [0, 5, -4], [1, 5, 2])
        self.assert_refused(self.write("cut.3mf", (self.folder / "plate.3mf").read_bytes()[:-30]),
                            "truncated")

    def test_3ds(self) -> None:
        def model(last_index: int) -> Path:
            mesh = chunk_3ds(0x4100, chunk_3ds(0x4110, struct.pack("<H9f", 3, *CORNERS)),
                             chunk_3ds(0x4120, struct.pack("<5H", 1, 0, 1, last_index, 0)))
            return self.write("model.3ds",
                              chunk_3ds(0x4D4D, chunk_3ds(0x3D3D, chunk_3ds(0x4000, b"part\0", mesh))))

        info = self.info(model(2))
        self.assertEqual((info["triangles"], info["up"]), (1, "z"))
        self.assert_bounds(info, [0, 0, 0], [1, 0, 2])
        self.assert_refused(model(3), "out of range")

    def test_collada_faults_are_named(self) -> None:
        loop = '<instance_node url="#loop"/>'
        cases = [
            (collada(f'<node id="loop">{loop}</node>', loop), "line 12", "cycle"),
            (collada("", "<node>" * 100000 + "</node>" * 100000), "line 15", "maximum of 1000"),
            (doubling_collada(40), "line 12", "maximum of 2000000"),
            (collada("", "")[:-30], "line 17", "truncated"),
        ]
        for text, *parts in cases:
            with self.subTest(parts):
                self.assert_refused(self.write("model.dae", text), *parts)

    def test_collada_tags_in_comments_and_names_do_not_count(self) -> None:
        text = collada("<!-- > <node> -->", "<node name='a > b'/><extra><![CDATA[> <node>]]></extra>")
        self.assertEqual(self.info(self.write("model.dae", text))["triangles"], 2)


@unittest.skipIf(SANITIZED, "a sanitizer's own mappings hide the helper's use of memory")
class Budget(ModelTest):
    def test_a_runaway_exhausts_it(self) -> None:
        text = collada("", "").replace('count="9"', 'count="400000000"')
        self.assert_refused(self.write("model.dae", text), "far more memory")

    def test_it_grows_with_the_instances(self) -> None:
        self.assertEqual(self.info(self.write("model.dae", doubling_collada(17)))["triangles"], 2 + 2**17)


class Gltf(ModelTest):
    def setUp(self) -> None:
        super().setUp()
        self.data = b""
        self.root: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [],
                                     "nodes": [{"mesh": 0}]}
        self.primitive: dict[str, Any] = {"attributes": {"POSITION": self.accessor("VEC3", "f", *CORNERS)}}
        self.root["meshes"] = [{"primitives": [self.primitive]}]

    def accessor(self, kind: str, code: str, *values: float) -> int:
        data = struct.pack(f"<{len(values)}{code}", *values)
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
        self.root["accessors"].append({"bufferView": len(self.root["bufferViews"]), "type": kind,
                                       "componentType": {"f": 5126, "I": 5125, "H": 5123}[code],
                                       "count": len(values) // width})
        self.root["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data
        return len(self.root["accessors"]) - 1

    def gltf(self, **changes: Any) -> Path:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return self.write("model.gltf",
                          json.dumps({**self.root, "buffers": [{"byteLength": len(self.data), "uri": uri}],
                                      **changes}))

    def glb(self) -> bytes:
        text = json.dumps({**self.root, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def test_placements_share_a_mesh_and_keep_map_coordinates(self) -> None:
        info = self.info(self.gltf(nodes=[
            {"translation": [500000.01, 4500000.02, 100], "scale": [0.01] * 3, "children": [1, 2]},
            {"mesh": 0, "rotation": [0, 0, 0.5**0.5, 0.5**0.5]},
            {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1]}]))
        self.assertEqual((info["triangles"], info["meshes"], info["placements"]), (2, 1, 2))
        self.assert_bounds(info, [500000, 4500000.02, 100], [500000.01, 4500000.03, 100.03])

    def test_only_the_default_scene_shows(self) -> None:
        info = self.info(self.gltf(nodes=[{"mesh": 0}, {"mesh": 0, "translation": [0, 5, 0]}],
                                   scenes=[{"nodes": [0]}, {"nodes": [1]}], scene=1))
        self.assert_bounds(info, [0, 5, 0], [1, 5, 2])

    def test_the_rest_pose_follows_joints_and_default_weights(self) -> None:
        self.primitive["attributes"]["JOINTS_0"] = self.accessor("VEC4", "H", *[0] * 12)
        self.primitive["attributes"]["WEIGHTS_0"] = self.accessor("VEC4", "f", *[1, 0, 0, 0] * 3)
        self.primitive["targets"] = [{"POSITION": self.accessor("VEC3", "f", *CORNERS)}]
        self.root["meshes"][0]["weights"] = [0.5]
        unbind = self.accessor("MAT4", "f", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1)
        info = self.info(self.gltf(nodes=[{"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
                                          {"translation": [0, 6, 0]}],
                                   skins=[{"joints": [1], "inverseBindMatrices": unbind}]))
        self.assert_bounds(info, [0, 5, 0], [1.5, 5, 3])

    def test_text_as_windows_tools_save_it(self) -> None:
        text = self.gltf(extras="café").read_text().replace("\\u00e9", "é")
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            self.assertEqual(self.info(self.write("model.gltf", text.encode(encoding)))["area"], 1)

    def test_what_gltf_allows_and_assimp_or_jansson_would_refuse(self) -> None:
        self.root["meshes"][0]["primitives"].insert(0, {"attributes": {}})
        self.assertEqual(self.info(self.gltf(extras="a\0b"))["area"], 1)

    def test_draco(self) -> None:
        info = self.info(FILES / "draco.gltf")
        self.assertEqual(info["triangles"], 12)
        self.assertAlmostEqual(info["area"], 22, delta=0.05)

    def test_glb_whole_and_cut(self) -> None:
        whole = self.glb()
        self.assertEqual(self.info(self.write("model.glb", whole))["area"], 1)
        for length in (6, 12, 19, 40, len(whole) - 40, len(whole) - 1):
            self.assert_refused(self.write("cut.glb", whole[:length]), "byte ", "truncated")

    def test_faults_are_named(self) -> None:
        chain = [{"children": [i + 1]} for i in range(5000)] + [{"mesh": 0}]
        cases: list[tuple[dict[str, Any], str]] = [
            ({"extensionsRequired": ["KHR_texture_transform", "EXT_unknown_compression"]},
             "extension EXT_unknown_compression,"),
            ({"asset": {"version": "1.0"}}, "glTF 1.0"),
            ({"nodes": chain}, "maximum of 1000"),
            ({"nodes": [{"children": [1]}, {"children": [0]}]}, "cycle"),
            ({"nodes": [{"children": [1, 1]}, {"mesh": 0}]}, "two parents"),
            ({"nodes": [{"mesh": 0, "scale": [1e300] * 3}]}, "not finite"),
            ({"buffers": [{"byteLength": 36, "uri": "absent.bin"}]}, "'absent.bin' is missing"),
            ({"accessors": [{**self.root["accessors"][0], "count": 4}]}, "accessors[0]"),
            ({"accessors": [{"type": "VEC3", "componentType": 5126, "count": 4 * 10**9}]}, "maximum"),
        ]
        for changes, part in cases:
            with self.subTest(part):
                self.assert_refused(self.gltf(**changes), part)
        self.assert_refused(self.write("cut.gltf", '{\n"asset": {\n'), "line 3")
        self.primitive["indices"] = self.accessor("SCALAR", "I", 0, 1, 2, 0, 1, 3)
        self.assert_refused(self.gltf(), "out of range")
