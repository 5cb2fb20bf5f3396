"""--hide, --isolate and info --tree."""
import base64
import csv
import io
import json
import struct

from desktop import WindowTest
from PIL import Image
from product import ProductTest

SQUARE = struct.pack("<18f", -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0)
RED, BLUE = 0, 1
# Every node has a 2 by 2 square that faces +Z. `cover` is in front of `car`.
NODES = [
    {"name": "car", "mesh": BLUE, "children": [1, 3]},
    {"name": "front wheel", "mesh": BLUE, "translation": [10, 0, 0], "children": [2]},
    {"name": "bolt", "mesh": BLUE, "translation": [0, 10, 0]},
    {"name": "rear", "mesh": BLUE, "translation": [-10, 0, 0], "children": [4]},
    {"name": "bolt", "mesh": BLUE, "translation": [0, -10, 0]},
    {"name": "cover", "mesh": RED, "translation": [0, 0, 2]},
]
FRONT_VIEW = ("--eye=0,0,5", "--target=0,0,-1")


def format_model(nodes: list[dict]) -> str:
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 5]}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": index}]} for index in (RED, BLUE)],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
                      for color in ([1, 0, 0, 1], [0, 0, 1, 1])],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                       "min": [-1, -1, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(SQUARE)}],
        "buffers": [{"byteLength": len(SQUARE),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(SQUARE).decode()}]})


class VisibilityTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("car.gltf", format_model(NODES))

    def get_info(self, *flags: str) -> dict:
        return json.loads(self.tripod("info", "car.gltf", "--json", *flags).stdout)

    def replay(self, script: str, *flags: str) -> list[dict[str, str]]:
        output = self.tripod("replay", self.write("script.txt", script), "car.gltf", *flags).stdout
        return list(csv.DictReader(io.StringIO(output)))

    def test_info_sees_only_visible_nodes(self) -> None:
        for flags, square_count, minimum, maximum in [
            ((), 6, [-11, -11, 0], [11, 11, 2]),
            (("--hide=bolt",), 4, [-11, -1, 0], [11, 1, 2]),
            (("--hide=rear/bolt", "--hide=cover"), 4, [-11, -1, 0], [11, 11, 0]),
            (("--isolate=front wheel",), 2, [9, -1, 0], [11, 11, 0]),
            (("--isolate=bolt", "--isolate=cover"), 3, [-11, -11, 0], [11, 11, 2]),
            (("--hide=bolt", "--isolate=rear"), 1, [-11, -1, 0], [-9, 1, 0]),
        ]:
            with self.subTest(flags):
                info = self.get_info(*flags)
                self.assertEqual((info["triangles"], info["placements"], info["area"]),
                                 (2 * square_count, square_count, 4 * square_count))
                self.assertEqual(info["bounds"], {"min": minimum, "max": maximum})
        info = self.get_info("--hide=cover")
        self.assertEqual((info["meshes"], info["materials"]), (1, 1))

    def test_tree_lists_names_and_usable_indices(self) -> None:
        lines = self.tripod("info", "car.gltf", "--tree").stdout.splitlines()
        self.assertEqual([line.rsplit("  #")[0] for line in lines],
                         ["car", "  front wheel", "    bolt", "  rear", "    bolt", "cover"])
        info = self.get_info("--tree")
        self.assertEqual(info["nodes"], len(lines))
        self.assertEqual([f"#{node['index']}" for node in info["tree"]], [line.split()[-1] for line in lines])

        isolated = self.get_info("--tree", "--isolate", lines[4].split()[-1])
        self.assertEqual(isolated["bounds"]["max"], [-9, -9, 0])
        self.assertEqual([node["name"] for node in isolated["tree"]], ["car", "rear", "bolt"])
        self.assertEqual([node["parent"] for node in isolated["tree"]],
                         [None] + [node["index"] for node in isolated["tree"][:-1]])

    def test_unknown_name_and_empty_result_are_errors(self) -> None:
        self.write("script.txt", "")
        for command in (("info",), ("render", "-o", "out.png"), ("replay", "script.txt"), ("bench",)):
            with self.subTest(command):
                for flag in ("--hide", "--isolate"):
                    message = self.tripod(*command, "car.gltf", flag, "covre", status=2).stderr
                    self.assertIn("did you mean 'cover'?", message)
                message = self.tripod(*command, "car.gltf", "--isolate=bolt", "--hide=car", status=1).stderr
                self.assertIn("nothing is visible", message)
        self.write("script.txt", "0 scroll 1\n1 hide covre\n")
        self.assertIn("script.txt:2: ", self.tripod("replay", "script.txt", "car.gltf", status=1).stderr)

    def test_render_omits_hidden_nodes(self) -> None:
        for flags, strongest_channel in (((), 0), (("--hide=cover",), 2), (("--isolate=car",), 2)):
            self.tripod("render", "car.gltf", "--size=16x16", "-o", "out.png", *FRONT_VIEW, *flags)
            with Image.open(self.folder / "out.png") as image:
                pixel = image.getpixel((8, 8))
            self.assertEqual(pixel.index(max(pixel)), strongest_channel, flags)

    def test_rays_pass_through_hidden_nodes(self) -> None:
        double_click = "0 cursor 640 360\n" + 2 * "0 press mouse-left\n0 release mouse-left\n"
        for script, flags, distance in (("", (), 3), ("", ("--hide=cover",), 5), ("0 hide cover\n", (), 5)):
            row = self.replay(script + double_click, *FRONT_VIEW, *flags)[-1]
            self.assertAlmostEqual(float(row["distance"]), distance)

    def test_fit_frames_visible_nodes(self) -> None:
        start = self.replay("", "--isolate=rear/bolt")[0]
        fitted = self.replay("0 isolate rear/bolt\n0 action fit\n2 end\n")[-1]
        for row in (start, fitted):
            for axis in "xy":
                target = float(row[f"eye_{axis}"]) + float(row["distance"]) * float(row[f"forward_{axis}"])
                self.assertAlmostEqual(target, -10, delta=0.5)


class WindowVisibilityTest(WindowTest):
    def test_rules_survive_reload_and_are_recorded(self) -> None:
        model = self.write("car.gltf", format_model(NODES))
        viewer = self.open(model, "--isolate=front wheel", "--hide=bolt", "--record=run.txt", "--set=flight_time=0")
        start = viewer.view()
        viewer.xdotool("click 5 key c")
        self.assertEqual(viewer.view(), start)

        # The reloaded model has no node that --hide matches, and its hidden part is larger.
        edited = [{**node, "name": node["name"].replace("bolt", "nut")} for node in NODES]
        edited[2]["translation"] = [0, 0, 0]
        edited[5]["translation"] = [0, 0, 100]
        self.write("car.gltf", format_model(edited))
        viewer.wait_for_message("cannot hide 'bolt'")
        viewer.xdotool("click 5 key c")
        self.assertEqual(viewer.view(), start)
        viewer.quit()

        recording = (self.folder / "run.txt").read_text()
        self.assertIn("0 isolate front%20wheel\n0 hide bolt\n", recording)
        original = self.write("original.gltf", format_model(NODES))
        result = self.tripod("replay", "run.txt", original)
        self.assertEqual(result.stdout, viewer.poses_path.read_text())
        self.assertNotIn("another model", result.stderr)

    def test_unknown_name_is_usage_error(self) -> None:
        self.write("car.gltf", format_model(NODES))
        self.assertIn("did you mean 'cover'?", self.tripod("car.gltf", "--hide=covre", status=2).stderr)
