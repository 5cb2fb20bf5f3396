"""FBX's animation and units. Expected bounds follow from the triangle (0, 0, 0), (1, 0, 0), (0, 0, 2)."""
from pathlib import Path

from fbx_document import FbxDocument, Properties, make_translation
from imported_model_test import ImportedModelTest

TRANSLATION, ROTATION, SCALING = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
FRAME_RATES = {"default": 0, "30": 6, "24": 11}


class Fbx(ImportedModelTest):
    def setUp(self) -> None:
        super().setUp()
        self.document = FbxDocument({"TimeMode": FRAME_RATES["30"]})

    def add_part(self, properties: Properties) -> int:
        model = self.document.add_model("part", 0, properties)
        self.document.add_triangle(model)
        return model

    def write_model(self) -> Path:
        return self.write("model.fbx", self.document.format())

    def test_unit_is_reported_and_not_applied(self) -> None:
        self.add_part({})
        self.assertEqual(self.info(self.write_model())["unit_meters"], 0.01)
        self.document.settings["UnitScaleFactor"] = 2.54
        self.assertEqual(self.info(self.write_model())["unit_meters"], 0.0254)
        self.assert_pose(self.write_model(), [0, 0, 0], [1, 0, 2])

    def test_named_clips_at_any_frame_rate_with_different_key_times(self) -> None:
        part = self.add_part({TRANSLATION: (0, 7, 0)})
        walk, grow = self.document.add_clip("walk", (1, 5)), self.document.add_clip("grow")
        self.document.add_curves(walk, part, TRANSLATION, X={1: 0, 5: 8}, Y={1: 0, 2: 1})
        self.document.add_curves(grow, part, SCALING, X={0: 1, 2: 5})
        for mode in FRAME_RATES.values():
            self.document.settings["TimeMode"] = mode
            path = self.write_model()
            self.assertEqual(self.info(path)["animations"],
                             [{"name": "walk", "duration": 4}, {"name": "grow", "duration": 2}])
            self.assert_pose(path, [0, 7, 0], [1, 7, 2])
            self.assert_pose(path, [1, 0.5, 0], [2, 0.5, 2], time=0.5, clip="walk")
            self.assert_pose(path, [0, 7, 0], [3, 7, 2], time=1, clip="grow")

    def test_pre_rotation_is_applied_once(self) -> None:
        part = self.add_part({TRANSLATION: (0, 5, 0), "PreRotation": (0, 0, 90)})
        self.document.add_curves(self.document.add_clip("turn"), part, ROTATION, Z={0: 0, 1: 90, 2: 90})
        path = self.write_model()
        self.assert_pose(path, [0, 5, 0], [0, 6, 2])
        self.assert_pose(path, [0, 5, 0], [0, 6, 2], time=0)
        self.assert_pose(path, [-1, 5, 0], [0, 5, 2], time=1)

    def test_post_rotation_is_inverted(self) -> None:
        part = self.add_part({"PostRotation": (0, 0, 90)})
        self.document.add_curves(self.document.add_clip("turn"), part, ROTATION, Z={0: 0, 1: 90, 2: 90})
        path = self.write_model()
        self.assert_pose(path, [0, -1, 0], [0, 0, 2])
        self.assert_pose(path, [0, 0, 0], [1, 0, 2], time=1)

    def test_pivot_with_a_different_property_in_each_clip(self) -> None:
        part = self.add_part({"RotationPivot": (3, 0, 0)})
        self.document.add_curves(self.document.add_clip("turn"), part, ROTATION, Z={0: 0, 1: 90, 2: 90})
        self.document.add_curves(self.document.add_clip("move"), part, TRANSLATION, Y={0: 0, 2: 8})
        path = self.write_model()
        self.assert_pose(path, [3, -3, 0], [3, -2, 2], time=1, clip="turn")
        self.assert_pose(path, [0, 4, 0], [1, 4, 2], time=1, clip="move")

    def test_skin_with_geometric_transform_and_unweighted_vertex(self) -> None:
        # At bind time the model is at x = 100 and the joint at y = 5. Vertex 2 has no weights.
        parent = self.document.add_model("parent", 0, {TRANSLATION: (100, 0, 0)})
        model = self.document.add_model("part", parent, {"GeometricTranslation": (10, 0, 0)})
        skin = self.document.add_skin(self.document.add_triangle(model))
        joint, fixed = self.document.add_model("joint", 0, {TRANSLATION: (0, 6, 0)}), self.document.add_model("fixed")
        self.document.add_cluster(skin, joint, {0: 1, 1: 0.25}, make_translation(100, -5, 0), make_translation(0, 5, 0))
        self.document.add_cluster(skin, fixed, {1: 0.75}, make_translation(100, 0, 0), make_translation(0, 0, 0))
        self.document.add_curves(self.document.add_clip("move"), joint, TRANSLATION, X={0: 0, 2: -8}, Y={0: 5})
        path = self.write_model()
        self.assert_pose(path, [110, 0, 0], [111, 1, 2])
        self.assert_pose(path, [106, 0, 0], [110, 0, 2], time=1)

    def test_blend_shapes_with_different_key_times(self) -> None:
        shapes = self.document.add_blend_shape(self.document.add_triangle(self.document.add_model("part")))
        layer = self.document.add_clip("grow")
        for vertex, delta, keys in ((1, (8, 0, 0), {1: 0, 5: 100}), (2, (0, 0, 4), {1: 0, 2: 50})):
            self.document.add_curves(layer, self.document.add_shape(shapes, vertex, delta), "DeformPercent",
                                     DeformPercent=dict(keys.items()))
        path = self.write_model()
        self.assertEqual(self.info(path)["animations"], [{"name": "grow", "duration": 4}])
        self.assert_pose(path, [0, 0, 0], [1, 0, 2])
        self.assert_pose(path, [0, 0, 0], [5, 0, 4], time=2)
