"""3MF packages."""
import io
import struct
import zipfile
from pathlib import Path

from imported_model_test import ImportedModelTest
from PIL import Image

ITEM = '<item objectid="1"/>'
COLORS = '<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#0000FF00"/></m:colorgroup>'
MATERIALS = ('<basematerials id="6"><base displaycolor="#FF0000"/><base displaycolor="#00FF00"/>'
             '<base displaycolor="#0000FF80"/></basematerials>')
TEXTURE = ('<m:texture2d id="7" path="/3D/My%20Texture.PNG" filter="nearest"/><m:texture2dgroup id="8" texid="7">'
           '<m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/>'
           '</m:texture2dgroup>')


def make_square(lower: str = "", upper: str = "", attributes: str = 'id="1"', x: float = 0, size: float = 1) -> str:
    """A square about (x, 0, 0). `lower` holds attributes of its lower right triangle, and `upper` of the other."""
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    vertices = "".join(f'<vertex x="{x + i * size}" y="{j * size}" z="0"/>' for i, j in corners)
    return (f'<object {attributes}><mesh><vertices>{vertices}</vertices>\n<triangles>'
            f'<triangle v1="0" v2="1" v3="2" {lower}/><triangle v1="0" v2="2" v3="3" {upper}/></triangles></mesh>'
            '</object>')


def make_assembly(object_id: int, *components: int) -> str:
    references = "".join(f'<component objectid="{component}"/>' for component in components)
    return f'<object id="{object_id}"><components>{references}</components></object>'


def make_model(resources: str, build: str = ITEM, attributes: str = "") -> str:
    return f'<model xmlns:m="material" {attributes}><resources>{resources}</resources><build>{build}</build></model>'


def make_image() -> bytes:
    """Green in its top left quarter, and transparent red elsewhere."""
    image = Image.new("RGBA", (2, 2), (255, 0, 0, 0))
    image.putpixel((0, 0), (0, 255, 0, 255))
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()


class PackageTest(ImportedModelTest):
    def write_package(self, model: str | bytes, parts: dict[str, str] | None = None) -> Path:
        with zipfile.ZipFile(self.folder / "model.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("3D/3dmodel.model", model)
            archive.writestr("3D/my texture.png", make_image())
            for name, text in (parts or {}).items():
                archive.writestr(name, text)
        return self.folder / "model.3mf"


class Properties(PackageTest):
    def assert_corners(self, resources: str, upper_left: str, lower_right: str) -> Image.Image:
        image = self.render_square(self.write_package(make_model(resources)))
        self.assert_dominant(image, 1, 1, upper_left)
        self.assert_dominant(image, 30, 30, lower_right)
        return image

    def test_vertex_colors_are_opaque(self) -> None:
        square = make_square('pid="5" p1="0"', 'pid="5" p1="1" p2="1" p3="1"')
        self.assertEqual(self.assert_corners(COLORS + square, "blue", "red").getchannel("A").getextrema(), (255, 255))

    def test_each_corner_has_its_color(self) -> None:
        square = make_square('pid="5" p1="0" p2="1" p3="0"', size=0.8)
        image = self.render_square(self.write_package(make_model(COLORS + square)))
        self.assert_dominant(image, 30, 30, "blue")
        self.assert_dominant(image, 17, 17, "red")

    def test_triangle_index_uses_group_of_object(self) -> None:
        self.assert_corners(MATERIALS + make_square('p1="0"', "", 'id="1" pid="6" pindex="1"'), "green", "red")

    def test_material_alpha_is_opacity(self) -> None:
        image = self.assert_corners(MATERIALS + make_square('pid="6" p1="0"', 'pid="6" p1="2"'), "blue", "red")
        self.assertLess(image.getchannel("A").tobytes()[33], 200)

    def test_composite_mixes_materials(self) -> None:
        composite = ('<m:compositematerials id="9" matid="6" matindices="1 0"><m:composite values="0.01 5"/>'
                     '<m:composite values="0.2"/></m:compositematerials>')
        self.assert_corners(MATERIALS + composite + make_square('pid="9" p1="0"', 'pid="9" p1="1"'), "green", "red")

    def test_texture_origin_is_lower_left_and_alpha_is_ignored(self) -> None:
        square = make_square('pid="8" p1="0" p2="1" p3="2"', 'pid="8" p1="0" p2="2" p3="3"')
        self.assert_corners(TEXTURE + square, "green", "red")

    def test_material_shows_through_texture_layer(self) -> None:
        layers = "".join(f'<m:multi pindices="2 {i}"/>' for i in range(4))
        square = make_square('pid="9" p1="0" p2="1" p3="2"', 'pid="9" p1="0" p2="2" p3="3"')
        self.assert_corners(f'{MATERIALS}{TEXTURE}<m:multiproperties id="9" pids="6 8">{layers}</m:multiproperties>'
                            + square, "green", "blue")

    def test_object_without_material_is_grey_beside_colored_one(self) -> None:
        resources = MATERIALS + make_square() + make_square(attributes='id="2" pid="6" pindex="0"', x=9)
        image = self.render_square(self.write_package(make_model(resources, ITEM + '<item objectid="2"/>')))
        levels = image.crop((16, 16, 17, 17)).tobytes()[:3]
        self.assertLess(max(levels) - min(levels), 20)

    def test_missing_property_and_texture_give_warnings(self) -> None:
        resources = TEXTURE.replace("My%20", "") + make_square('pid="8" p1="0"', 'pid="8" p1="4"')
        warnings = self.info(self.write_package(make_model(resources)))["warnings"]
        self.assertRegex("\n".join(warnings), "Texture.PNG' is missing.*\nobject 1 uses a property that does not")


class Structure(PackageTest):
    def test_units_are_reported_and_not_applied(self) -> None:
        for attribute, meters in (("", 0.001), ('unit="inch"', 0.0254), ('unit="micron"', 1e-6)):
            info = self.info(self.write_package(make_model(make_square(), attributes=attribute)))
            self.assertEqual((info["unit_meters"], info["area"]), (meters, 4))

    def test_coordinates_and_transforms_are_doubles(self) -> None:
        item = '<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 500000.01 0 0"/>'
        path = self.write_package(make_model(make_square(x=4500000.02, size=0.01), item))
        self.assert_pose(path, [500000, 4500000.01, 0], [500000.02, 4500000.03, 0], tolerance=1e-7)

    def test_bambu_volumes_that_share_a_mesh(self) -> None:
        components = "".join(f'<component p:path="/3D/a.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 {z}"/>'
                             for z in range(4))
        parts = "".join(f'<part id="1" subtype="{subtype}"><metadata key="name" value="{subtype}"/></part>'
                        for subtype in ("modifier_part", "normal_part", "support_blocker", "negative_part"))
        path = self.write_package(
            make_model(f'<object id="1"><components>{components}</components></object>'),
            {"3D/a.model": make_model(make_square()), "Metadata/model_settings.config":
             f'<config><object id="1"><metadata key="name" value="bracket"/>{parts}</object></config>'})
        self.assert_pose(path, [-1, -1, 1], [1, 1, 1])
        self.assertIn("negative volumes", self.get_info(path, "--isolate", "/bracket/normal_part")["warnings"][0])

    def test_prusa_volumes_are_triangle_ranges(self) -> None:
        for setting, count in (('key="volume_type" value="ModelPart"', 2), ('key="modifier" value="1"', 1),
                               ('key="volume_type" value="SupportEnforcer"', 1)):
            config = (f'<config><object id="1"><volume firstid="0" lastid="0"><metadata {setting}/></volume>'
                      '<volume firstid="1" lastid="1"><metadata key="name" value="lid"/></volume></object></config>')
            path = self.write_package(make_model(make_square()), {"Metadata/Slic3r_PE_model.config": config})
            self.assertEqual(self.info(path)["triangles"], count)
            self.assertEqual(self.get_info(path, "--isolate", "lid")["triangles"], 1)

    def test_cura_volumes(self) -> None:
        for value, count in (("True", 2), ("False", 4)):
            setting = f'<metadatagroup><metadata name="cura:infill_mesh">{value}</metadata></metadatagroup>'
            resources = make_square() + make_square(attributes='id="2"').replace("<mesh>", setting + "<mesh>")
            path = self.write_package(make_model(resources + make_assembly(3, 1, 2), '<item objectid="3"/>'))
            self.assertEqual(self.info(path)["triangles"], count)

    def test_nested_components_share_one_mesh(self) -> None:
        resources = make_square() + "".join(make_assembly(i + 1, i, i) for i in range(1, 11))
        info = self.info(self.write_package(make_model(resources, '<item objectid="11"/>')))
        self.assertEqual((info["meshes"], info["placements"]), (1, 1024))

    def test_xml_spelling_does_not_change_the_result(self) -> None:
        model = make_model(make_square())
        vertex = '<vertex x="9" y="9" z="9"/>'
        spellings = [model.replace('"', "'"), model.replace('x="1"', 'x = "&#49;"'), model.replace(" y=", "\r\n\ty="),
                     model.replace('z="0"/>', 'z="0"></vertex>'),
                     model.replace("<vertices>", f"<vertices><!-- >{vertex * 50000} --><![CDATA[>{vertex}]]>")]
        contents = [*(text.encode() for text in spellings), model.encode("utf-16"), model.encode("utf-16-be")]
        for content in contents:
            self.assert_pose(self.write_package(content), [-1, -1, 0], [1, 1, 0])

    def test_unescaped_and_misencoded_names_are_repaired(self) -> None:
        model = make_model(make_square(attributes='id="1" name="R&D &amp; caf\u00e9"'))
        for encoding, name in (("utf-8", "R+D & caf\u00e9"), ("cp1252", "R+D & caf?")):
            self.assertEqual(self.get_info(self.write_package(model.encode(encoding)), "--isolate", name)["area"], 4)

    def test_lines_are_counted_across_blocks(self) -> None:
        vertices = '<vertex x="9" y="9" z="9"/>\r\n' * 100000 + '<vertex x="9"/>'
        path = self.write_package(make_model(make_square().replace("</vertices>", vertices + "</vertices>")))
        self.assert_refused(path, "line 100001: vertex 100004: y is missing")


class InvalidInput(PackageTest):
    def test_errors_name_the_cause(self) -> None:
        doubling = make_square(attributes='id="41"') + "".join(make_assembly(i, i + 1, i + 1) for i in range(1, 41))
        cases = [
            (make_model(make_assembly(1, 2) + make_assembly(2, 1)), "object 1 form a cycle"),
            (make_model(doubling), "maximum of 2000000"),
            (make_model("".join(make_assembly(i, i + 1) for i in range(1, 5000))), "maximum of 1000"),
            (make_model(make_assembly(1, 2)), "no object with the id 2"),
            (make_model(make_square().replace('v3="3"', 'v3="4"')), "line 2: triangle 1: vertex 4 is out of range"),
            (make_model(make_square().replace('z="0"', 'z="a"')), "line 1: vertex 0: z is missing"),
            (make_model(make_square(), '<item objectid="1" transform="1 0"/>'), "12 finite numbers"),
            (make_model(make_square(), '<item objectid="1" p:path="/absent"/>'), "'/absent' is missing"),
            (make_model(make_square(), ""), "no <item>"),
            ('<!DOCTYPE model [<!ENTITY a "aa">]>' + make_model(make_square()), "DOCTYPE"),
            ("<a>" * 1000, "depth"),
        ]
        for model, message in cases:
            with self.subTest(message):
                self.assert_refused(self.write_package(model), message)

    def test_decompressed_size_is_limited(self) -> None:
        content = bytearray(self.write_package(make_model(make_square())).read_bytes())
        struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 4_000_000_000)
        self.assert_refused(self.write("model.3mf", bytes(content)), "decompresses to 4000000000 bytes; the maximum")

    def test_every_truncation_is_refused(self) -> None:
        model = make_model(make_square())
        content = self.write_package(model).read_bytes()
        for length in range(4, len(content), 23):
            self.assert_refused(self.write("model.3mf", content[:length]), "truncated")
        for length in range(0, len(model), 23):
            self.assert_refused(self.write_package(model[:length]), "truncated")
