"""Both sides of bench --vs draw the same views, unless B's flags change the camera."""
import base64
import csv
import json
import shutil
import struct
from typing import Any

from product import TESTS, ProductTest
from reports import QUICK

POSE_COLUMNS = [*(f"{vector}_{axis}" for vector in ("eye", "forward", "up") for axis in "xyz"),
                "distance", "fov", "projection"]
# The first changes the bounds. The second is in front of the house, so it changes where rays hit.
EXTRA_TRIANGLES = ("v 900 0 0\nv 901 0 0\nv 900 1 0\nf -3 -2 -1\n"
                   "v 1 0 1.9\nv 9 0 1.9\nv 5 9 1.9\nf -3 -2 -1\n")
PATH_FLAGS = {"orbit": ["--frames=6"],
              "fps tour": ["--frames=12", "--controller=fps"],
              "walk tour": ["--frames=12", "--controller=walk"],
              "script": ["--script=script.txt", "--rate=30"],
              "recording": ["--script=recording.txt", "--rate=30"]}


def make_two_node_gltf() -> str:
    """The nodes "left" and "right" each have one triangle, and are 10 units apart."""
    positions = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
    uri = "data:application/octet-stream;base64," + base64.b64encode(positions).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "left", "mesh": 0}, {"name": "right", "mesh": 0, "translation": [10, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(positions)}],
        "buffers": [{"byteLength": len(positions), "uri": uri}]})


class VersusTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        for name in ("house.obj", "script.txt", "recording.txt"):
            shutil.copy(TESTS / "released/bench" / name, self.folder)
        self.write("extended.obj", (self.folder / "house.obj").read_text() + EXTRA_TRIANGLES)

    def run_bench(self, *arguments: str, status: int = 0) -> dict[str, Any]:
        """Returns the result, and keeps the summary and the CSV rows."""
        self.summary = self.tripod("bench", *QUICK, *arguments, "--json=out.json", "--csv=out.csv",
                                   status=status).stdout
        self.rows = list(csv.DictReader((self.folder / "out.csv").read_text().splitlines()))
        result: dict[str, Any] = json.loads((self.folder / "out.json").read_text())
        return result

    def run_versus(self, *arguments: str, status: int = 0) -> tuple[dict[str, Any], dict[str, Any]]:
        result = self.run_bench(*arguments, "--runs=3", "--threshold=1000000", status=status)
        return result, result["others"][0]

    def get_poses(self, label: str) -> list[list[str]]:
        return [[row[column] for column in POSE_COLUMNS] for row in self.rows if row["label"] == label]

    def assert_same_views(self, a: dict[str, Any], b: dict[str, Any]) -> None:
        self.assertGreater(len(set(map(tuple, self.get_poses("A")))), 2)
        self.assertEqual(self.get_poses("B"), self.get_poses("A"))
        self.assertEqual(b["path"], a["path"])
        self.assertIn("A and B drew the same views", self.summary)


class SameViewsTest(VersusTest):
    def test_other_model_has_same_views_on_every_path(self) -> None:
        for name, flags in PATH_FLAGS.items():
            with self.subTest(name):
                a, b = self.run_versus("house.obj", *flags, "--detail=plain", "--vs=extended.obj")
                self.assert_same_views(a, b)
                self.assertGreater(b["triangles"], a["triangles"])
                self.assertIn("model bounds 1,0,-4 to 9,3,2 -> 1,0,-4 to 901,9,2", self.summary)

    def test_other_aspect_ratio_has_same_views(self) -> None:
        for name in ("orbit", "fps tour", "script"):
            with self.subTest(name):
                a, b = self.run_versus("house.obj", *PATH_FLAGS[name], "--vs=--size 20x90")
                self.assert_same_views(a, b)
                self.assertEqual(b["settings"]["size"], "20x90")

    def test_camera_flag_is_only_difference_in_views(self) -> None:
        self.run_bench("house.obj", "--frames=6", "--runs=3", "--fov=20")
        expected_poses = self.get_poses("A")
        self.run_versus("house.obj", "--frames=6", "--vs=extended.obj --fov 20")
        self.assertEqual(self.get_poses("B"), expected_poses)
        self.assertNotEqual(self.get_poses("A"), expected_poses)
        self.assertIn("A and B drew different views", self.summary)

    def test_model_outside_every_view_fails(self) -> None:
        self.write("distant.obj", "v 0 900 0\nv 1 900 0\nv 0 901 0\nf 1 2 3\n")
        self.run_versus("house.obj", "--frames=6", "--vs=distant.obj", status=1)
        self.assertIn("B's model is outside every view", self.summary)
        self.assertNotIn("less time", self.summary)
        self.tripod("compare", "out.json", status=1)


class RecordingTest(VersusTest):
    def get_replay_poses(self, controller: str) -> list[list[str]]:
        output = self.tripod("replay", "recording.txt", "house.obj", f"--controller={controller}").stdout
        rows = list(csv.DictReader(output.splitlines()))
        self.assertEqual({row["controller"] for row in rows}, {controller})
        return [[row[column] for column in POSE_COLUMNS] for row in rows]

    def test_versus_compares_two_controllers_on_recording(self) -> None:
        a, b = self.run_versus("house.obj", "--script=recording.txt", "--vs=--controller arcball")
        self.assertEqual((a["settings"]["controller"], b["settings"]["controller"]), ("orbit", "arcball"))
        self.assertNotEqual(self.get_poses("B"), self.get_poses("A"))
        for label, controller in (("A", "orbit"), ("B", "arcball")):
            self.assertEqual(self.get_poses(label), self.get_replay_poses(controller)[-a["frames"]:] * 3)
        self.assertGreater(b["phases_ms"]["isolation"]["max"], 0)
        self.assertIn("A and B drew different views", self.summary)

    def test_all_controllers_follow_recording(self) -> None:
        result = self.run_bench("house.obj", "--script=recording.txt", "--controller=all", "--runs=1")
        for controller in ("orbit", "fps", "arcball"):
            self.assertEqual(self.get_poses(controller), self.get_replay_poses(controller)[-result["frames"]:])


class VisibilityTest(VersusTest):
    def setUp(self) -> None:
        super().setUp()
        for name in ("pair.gltf", "copy.gltf"):
            self.write(name, make_two_node_gltf())

    def get_triangle_counts(self, label: str) -> list[int]:
        return [int(row["triangles"]) for row in self.rows if row["label"] == label]

    def test_hidden_node_changes_work_but_not_views(self) -> None:
        for flag in ("hide", "isolate"):
            a, b = self.run_versus("pair.gltf", "--frames=6", "--detail=plain", f"--vs=--{flag} right")
            self.assert_same_views(a, b)
            self.assertEqual(b["triangles"], a["triangles"] / 2)
            self.assertEqual(b["settings"], a["settings"] | {flag: "right"})
            self.assertEqual(b["model"], a["model"])
            self.assertIn(f"pair.gltf --{flag} right --eye", b["slowest"]["command"])

    def test_separate_results_with_other_fitted_views_are_not_comparable(self) -> None:
        for view_flags, status, message in [([], 1, "the paths differ"),
                                            (["--eye=5,3,20", "--target=5,0,0"], 0, "hide         (none) -> right")]:
            for name, flags in (("all.json", []), ("hidden.json", ["--hide=right"])):
                self.tripod("bench", "pair.gltf", *QUICK, "--frames=4", *view_flags, *flags, "--json", name)
            process = self.tripod("compare", "all.json", "hidden.json", "--threshold=1000000", status=status)
            self.assertIn(message, process.stdout + process.stderr)

    def test_script_hides_nodes_of_both_models(self) -> None:
        self.write("hide.txt", "0.15 hide right\n0.3 end\n")
        self.run_versus("pair.gltf", "--script=hide.txt", "--rate=10", "--detail=plain", "--vs=copy.gltf")
        full_count = self.get_triangle_counts("A")[0]
        for label in "AB":
            self.assertEqual(self.get_triangle_counts(label), ([full_count] * 2 + [full_count // 2] * 2) * 3)

    def test_unknown_node_is_usage_error(self) -> None:
        for flags in (["--hide=middle"], ["--vs=--hide middle"], ["--hide=right", "--vs=house.obj"]):
            self.assertIn("cannot hide", self.tripod("bench", "pair.gltf", *QUICK, *flags, status=2).stderr)
