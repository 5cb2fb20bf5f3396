"""Collada's geometry, controllers and animation. Expected bounds follow from the triangle in collada_document."""
import math
import random
from pathlib import Path

from collada_document import (TRIANGLE, format_numbers, make_animation, make_document, make_geometry, make_input,
                              make_morph, make_skin, make_source, make_translation)
from imported_model_test import ImportedModelTest
from PIL import Image

PART = '<instance_geometry url="#part"/>'
MOVABLE_PART = (f'<node id="n"><translate sid="t">0 7 0</translate><rotate sid="r">0 0 1 0</rotate>{PART}</node>')
IDENTITY = make_translation(0, 0, 0)


class ColladaTest(ImportedModelTest):
    def write_model(self, nodes: str, asset: str = "", **libraries: str) -> Path:
        return self.write("model.dae", make_document(nodes, asset, **libraries))


class Geometry(ColladaTest):
    def test_unit_is_reported_and_not_applied(self) -> None:
        self.assertEqual(self.info(self.write_model(f"<node>{PART}</node>"))["unit_meters"], 1)
        path = self.write_model(f"<node>{PART}</node>", '<unit meter="0.0254"/><up_axis>X_UP</up_axis>')
        self.assertEqual(self.info(path)["unit_meters"], 0.0254)
        self.assert_pose(path, [0, 0, 0], [0, 1, 2])

    def test_survey_coordinates_in_node_transforms(self) -> None:
        path = self.write_model(f"<node><translate>500000.01 4500000.02 0</translate><node>"
                                f"<rotate>0 0 1 90</rotate>{PART}</node></node>")
        self.assert_pose(path, [500000.01, 4500000.02, 0], [500000.01, 4500001.02, 2])

    def test_survey_coordinates_in_many_positions(self) -> None:
        positions = [4500000.01, 0, 0] * 70000 + [4500000.02, 0, 0, 4500000.01, 0.01, 0]
        triangles = '<triangles count="1">VERTEX_INPUT<p>0 70000 70001</p></triangles>'
        path = self.write_model(f"<node>{PART}</node>", geometries=make_geometry("part", positions, triangles))
        self.assert_pose(path, [4500000.01, 0, 0], [4500000.02, 0.01, 0], tolerance=1e-7)

    def test_holes_subtract_their_area_in_any_order_and_winding(self) -> None:
        generator = random.Random(1)
        positions: list[float] = []
        polygons, expected_area = "", 0.0
        for polygon in range(60):
            contours = [[(0.0, 0.0), (12, 0), (12, 12), (6, 13), (0, 12)]]
            expected_area += 150
            for cell in generator.sample(range(16), generator.randint(1, 16)):
                x, y = (3 * i + (1 if polygon % 2 else generator.uniform(0.2, 1.8)) for i in divmod(cell, 4))
                is_square = generator.random() < 0.5
                contours.append([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)][:3 + is_square])
                expected_area -= 1 if is_square else 0.5
            polygons += "<ph>"
            for i, contour in enumerate(contours):
                indices = range(len(positions) // 3, len(positions) // 3 + len(contour))
                for point in contour[::generator.choice((1, -1))]:
                    positions += [*point, polygon][polygon % 3:] + [*point, polygon][:polygon % 3]
                polygons += f"<{'h' if i else 'p'}>{format_numbers(indices)}</{'h' if i else 'p'}>"
            polygons += "</ph>"
        geometry = make_geometry("part", positions, f'<polygons count="60">VERTEX_INPUT{polygons}</polygons>')
        info = self.info(self.write_model(f"<node>{PART}</node>", geometries=geometry))
        self.assertAlmostEqual(info["area"], expected_area, delta=0.01)

    def test_texture_uses_the_bound_set_among_three(self) -> None:
        image = Image.new("RGB", (3, 1))
        image.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255)])
        image.save(self.folder / "stripes.png")
        sources = "".join(make_source(f"uv{i}", [(i + 0.5) / 3, 0.5], 2, "ST") for i in range(3))
        inputs = "".join(make_input("TEXCOORD", f"uv{i}", f'offset="1" set="{(1, 4, 20)[i]}"') for i in range(3))
        geometry = make_geometry("part", [-3, -3, 0, 3, -3, 0, 0, 3, 0], f'<triangles count="1" material="m">'
                                 f"VERTEX_INPUT{inputs}<p>0 0 1 0 2 0</p></triangles>", sources)
        for input_set, shading, field, color in ((1, "lambert", "diffuse", "red"), (4, "constant", "emission", "green"),
                                                 (20, "lambert", "diffuse", "blue")):
            path = self.write_model(
                '<node><instance_geometry url="#part"><bind_material><technique_common>'
                '<instance_material symbol="m" target="#material"><bind_vertex_input semantic="map" '
                f'input_semantic="TEXCOORD" input_set="{input_set}"/></instance_material></technique_common>'
                '</bind_material></instance_geometry></node>',
                images='<image id="image"><init_from>stripes.png</init_from></image>',
                effects=f'<effect id="effect"><profile_COMMON><technique><{shading}><{field}><texture texture="image" '
                        f'texcoord="map"/></{field}></{shading}></technique></profile_COMMON></effect>',
                materials='<material id="material"><instance_effect url="#effect"/></material>', geometries=geometry)
            self.assert_dominant(self.render_square(path), 16, 16, color)

    def test_unused_image_is_protected_from_output(self) -> None:
        unused = self.write("unused.png", "content")
        path = self.write_model(f"<node>{PART}</node>", images="<image><init_from>unused.png</init_from></image>")
        self.assertIn("unused.png", self.tripod("render", path, "-o", unused, status=1).stderr)
        self.assertEqual(unused.read_text(), "content")


class Controllers(ColladaTest):
    def test_skin_uses_weights_bind_shape_and_joints_but_not_its_node(self) -> None:
        # The bind shape moves it to x = 10. Joint a is 2 above its bind pose, and joint b is at its own.
        skin = make_skin("skin", "part", {"a": make_translation(0, -1, 0), "b": IDENTITY},
                         [{1: 1}, {0: 1, 1: 1}, {1: 1}], make_translation(10, 0, 0))
        path = self.write_model('<node><translate>9 9 9</translate><instance_controller url="#skin"/></node>'
                                '<node id="joint" sid="a"><translate sid="t">0 3 0</translate></node><node sid="b"/>',
                                controllers=skin, animations=make_animation("move", "joint/t.Y", [0, 2], [1, 9]))
        self.assert_pose(path, [10, 0, 0], [11, 1, 2])
        self.assert_pose(path, [10, 0, 0], [11, 2, 2], time=1)

    def test_each_instance_uses_its_own_skeleton(self) -> None:
        nodes = "".join(f'<node id="root{y}"><node sid="a"><translate>0 {y} 0</translate></node></node><node>'
                        f'<instance_controller url="#skin"><skeleton>#root{y}</skeleton></instance_controller></node>'
                        for y in (3, 8))
        path = self.write_model(nodes, controllers=make_skin("skin", "part", {"a": IDENTITY}, [{0: 1}] * 3))
        self.assert_pose(path, [0, 3, 0], [1, 8, 2])

    def test_joint_index_minus_one_and_unweighted_vertex_keep_bind_shape(self) -> None:
        skin = make_skin("skin", "part", {"a": IDENTITY}, [{-1: 1}, {0: 1}, {}], make_translation(0, 1, 0))
        path = self.write_model('<node sid="a"><translate>5 0 0</translate></node>'
                                '<node><instance_controller url="#skin"/></node>', controllers=skin)
        self.assert_pose(path, [0, 1, 0], [6, 1, 2])

    def test_morph_under_skin(self) -> None:
        wide = [0, 0, 0, 5, 0, 0, 0, 0, 2]
        geometries = make_geometry() + make_geometry("wide", wide) + make_geometry("long", [*TRIANGLE[:8], 12])
        controllers = (make_morph("morph", "part", {"wide": 0.25, "long": 0})
                       + make_skin("skin", "morph", {"a": IDENTITY}, [{0: 1}] * 3))
        path = self.write_model('<node sid="a"><translate>0 4 0</translate></node>'
                                '<node><instance_controller url="#skin"/></node>', geometries=geometries,
                                controllers=controllers,
                                animations=make_animation("grow", "morph-weights(1)", [0, 2], [0, 1]))
        self.assert_pose(path, [0, 4, 0], [2, 4, 2])
        self.assert_pose(path, [0, 4, 0], [2, 4, 7], time=1)

    def test_relative_morph_leaves_plain_instance_unchanged(self) -> None:
        path = self.write_model(f'<node>{PART}<instance_controller url="#morph"/></node>',
                                geometries=make_geometry() + make_geometry("offset", [0, 6, 0] * 3),
                                controllers=make_morph("morph", "part", {"offset": 0.5}, "RELATIVE"))
        self.assert_pose(path, [0, 0, 0], [1, 3, 2])

    def test_excessive_influence_count_is_named(self) -> None:
        skin = make_skin("skin", "part", {"a": IDENTITY}, [{0: 1}] * 3).replace("<vcount>1 1", "<vcount>1 900")
        self.assert_refused(self.write_model('<node><instance_controller url="#skin"/></node>', controllers=skin),
                            "line 4", "vcount[1] is 900")


class Animation(ColladaTest):
    def test_separate_animations_with_different_keys_form_one_clip(self) -> None:
        path = self.write_model(MOVABLE_PART, animations=make_animation("x", "n/t.X", [0, 4], [0, 8])
                                + make_animation("z", "n/t.Z", [1, 2], [0, 10]))
        self.assertEqual([clip["duration"] for clip in self.info(path)["animations"]], [4])
        self.assert_pose(path, [0, 7, 0], [1, 7, 2])
        self.assert_pose(path, [3, 7, 5], [4, 7, 7], time=1.5)

    def test_step_keys_beside_linear_keys(self) -> None:
        path = self.write_model(MOVABLE_PART, animations=make_animation("x", "n/t.X", [0, 1, 2], [0, 5, 9], "STEP")
                                + make_animation("y", "n/t.Y", [0, 2], [0, 2]))
        self.assert_pose(path, [0, 0.99, 0], [1, 0.99, 2], time=0.99)
        self.assert_pose(path, [5, 1, 0], [6, 1, 2], time=1)

    def test_bezier_keys(self) -> None:
        # Flat tangents at thirds of the segment give 3 s^2 - 2 s^3, which is 0.104 at s = 0.2.
        animation = make_animation("x", "n/t.X", [0, 3], [0, 10], "BEZIER", IN_TANGENT=[-1, 0, 2, 10],
                                   OUT_TANGENT=[1, 0, 4, 10])
        self.assert_pose(self.write_model(MOVABLE_PART, animations=animation), [1.04, 7, 0], [2.04, 7, 2], time=0.6)

    def test_full_turn_between_two_keys(self) -> None:
        path = self.write_model(MOVABLE_PART, animations=make_animation("turn", "n/r.ANGLE", [0, 8], [0, 360]))
        self.assert_pose(path, [-math.sqrt(0.5), 7 - math.sqrt(0.5), 0], [0, 7, 2], time=5)

    def test_mirroring_matrix_keys_in_each_instance_of_a_library_node(self) -> None:
        keys = [-1, *make_translation(0, 0, 0)[1:], -1, *make_translation(0, 4, 0)[1:]]
        path = self.write_model('<node><instance_node url="#n"/></node>'
                                '<node><translate>10 0 0</translate><instance_node url="#n"/></node>',
                                animations=make_animation("move", "n/m", [0, 2], keys)).read_text()
        library = f'<library_nodes><node id="n"><matrix sid="m">{format_numbers(IDENTITY)}</matrix>{PART}</node>'
        model = self.write("model.dae", path.replace("</asset>", f"</asset>{library}</library_nodes>"))
        self.assert_pose(model, [-1, 2, 0], [10, 2, 2], time=1)

    def test_clips_have_names_and_ranges(self) -> None:
        clips = "".join(f'<animation_clip name="{name}" start="{start}" end="{end}"><instance_animation url="#x"/>'
                        "</animation_clip>" for name, start, end in (("walk", 0, 1), ("run", 2, 5)))
        path = self.write_model(MOVABLE_PART, animations=make_animation("x", "n/t.X", [0, 10], [0, 20]),
                                animation_clips=clips)
        self.assertEqual(self.info(path)["animations"],
                         [{"name": "walk", "duration": 1}, {"name": "run", "duration": 3}])
        self.assert_pose(path, [6, 7, 0], [7, 7, 2], time=1, clip="run")

    def test_unordered_keys_give_a_warning(self) -> None:
        info = self.info(self.write_model(MOVABLE_PART, animations=make_animation("x", "n/t.X", [1, 0], [0, 1])))
        self.assertEqual(info["animations"], [])
        self.assertIn("not in order", info["warnings"][0])

    def test_every_truncation_is_refused(self) -> None:
        text = make_document(MOVABLE_PART, animations=make_animation("x", "n/t.X", [0, 1], [0, 1]))
        for length in range(120, len(text) - 1, 53):
            self.assert_refused(self.write("model.dae", text[:length]), "truncated")
