"""--animation, --time, --variant and the playback events, in info, render, replay and bench."""
import csv
import json
import shlex
from typing import Any

from animated_model import create_animated_model
from PIL import Image
from product import TESTS, ProductTest

FRONT_VIEW = ("--eye", "0,0,10", "--target", "0,0,0", "--set", "damping=0", "--set", "flight_time=0")
BENCH_FLAGS = ("--frames", "6", "--runs", "3", "--size", "64x48", "--warmup", "0")


def format_double_click(time: float) -> str:
    return f"{time} cursor 640 360\n" + f"{time} press mouse-left\n{time} release mouse-left\n" * 2


class AnimationTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("model.gltf", create_animated_model())

    def get_info(self, *flags: str) -> Any:
        return json.loads(self.tripod("info", "model.gltf", "--json", *flags).stdout)

    def replay_script(self, script: str, *flags: str) -> list[dict[str, str]]:
        self.write("script.txt", script)
        return list(csv.DictReader(self.tripod("replay", "script.txt", "model.gltf", *flags).stdout.splitlines()))

    def pick_depth(self, events: str, time: float, *flags: str) -> float:
        """The square's Z at `time`, as a ray finds it."""
        script = f"{events}{time} frame\n{format_double_click(time)}{time} frame\n"
        return 10 - float(self.replay_script(script, *FRONT_VIEW, *flags)[-1]["distance"])

    def run_bench(self, *flags: str) -> Any:
        return json.loads(self.tripod("bench", "model.gltf", *BENCH_FLAGS, "--json", "-", *flags).stdout)

    def test_info_lists_clips_cameras_variants_and_unit(self) -> None:
        info = self.get_info()
        self.assertEqual(info["animations"], [{"name": "slide", "duration": 2}, {"name": "come closer", "duration": 4}])
        self.assertEqual(info["cameras"], [{"name": "front"}])
        self.assertEqual(info["variants"], ["green", "deep blue"])
        self.assertEqual((info["unit_meters"], info["volume"]), (1, None))
        table = self.tripod("info", "model.gltf").stdout
        for text in ("come closer, 4 s", "front", "deep blue", "unit       1 m"):
            self.assertIn(text, table)

    def test_info_measures_volume_of_closed_surface(self) -> None:
        info = json.loads(self.tripod("info", TESTS / "released/stl/tetra.stl", "--json").stdout)
        self.assertAlmostEqual(info["volume"], 1)
        self.assertEqual((info["unit_meters"], info["animations"]), (None, []))

    def test_info_bounds_follow_clip_and_time(self) -> None:
        for flags, expected in (("", [-1, -1, 0]), ("--animation none", [-1, -1, 0]), ("--time 0.5", [0, -1, 0]),
                                ("--animation 1 --time 3", [-1, -1, 3]), ("--animation slide --time 2", [3, -1, 0]),
                                ("--time 4.5", [0, -1, 0]), ("--time -0.5", [2, -1, 0])):
            with self.subTest(flags):
                self.assertEqual(self.get_info(*flags.split())["bounds"]["min"], expected)

    def test_invalid_selection_is_usage_error_in_every_command(self) -> None:
        self.write("empty.txt", "")
        for command in (("info",), ("render", "-o", "out.png"), ("replay", "empty.txt"), ("bench",)):
            for flags, expected in (("--animation walk", "0 'slide', 1 'come closer', or none"),
                                    ("--animation 2", "0 'slide'"), ("--variant red", "1 'deep blue'"),
                                    ("--animation none --time 1", "--time needs an animation")):
                with self.subTest(command=command, flags=flags):
                    self.assertIn(expected, self.tripod(*command, "model.gltf", *flags.split(), status=2).stderr)
        self.assertIn("the model has none", self.tripod("replay", "empty.txt", "--time", "1", status=2).stderr)

    def test_render_shows_pose_and_variant(self) -> None:
        def find_dominant_channel(*flags: str) -> int | None:
            self.tripod("render", "model.gltf", "-o", "out.png", "--size", "32x32", "--background", "000000", *flags)
            with Image.open(self.folder / "out.png") as image:
                pixel = image.convert("RGB").getpixel((16, 16))
            return pixel.index(max(pixel)) if max(pixel) else None
        self.assertEqual(find_dominant_channel(*FRONT_VIEW), 0)
        self.assertEqual(find_dominant_channel(*FRONT_VIEW, "--variant", "deep blue"), 2)
        self.assertIsNone(find_dominant_channel(*FRONT_VIEW, "--time", "1.5"))
        self.assertEqual(find_dominant_channel("--time", "1.5", "--variant", "green"), 1)  # fitted to that pose

    def test_rays_follow_playback_events(self) -> None:
        start = "0 animation come%20closer\n"
        for events, time, expected in (
                ("", 1, 0), (start, 1, 1), (start, 5.5, 1.5), (start + "1 pause\n", 3, 1),
                (start + "1 pause\n2 pause 0\n", 3, 2), (start + "1 speed 0.5\n", 3, 2),
                (start + "0 speed -1\n", 1, 3), (start + "1 time 3\n", 1.5, 3.5), (start + "1 animation none\n", 2, 0),
                (start + "1 press m\n", 3, 1), (start + "0 action faster\n", 1, 2),
                (start + "1 action step-forward\n", 3, 1 + 1 / 30), ("1 action previous-clip\n", 3, 2)):
            with self.subTest(events):
                self.assertAlmostEqual(self.pick_depth(events, time), expected, places=5)
        self.assertAlmostEqual(self.pick_depth("", 1, "--animation", "1", "--time", "2"), 3, places=5)

    def test_flags_override_recording(self) -> None:
        at_rest, playing = "0 animation none\n0 time 0\n0 start\n", "0 animation 1\n0 time 1\n0 start\n"
        self.assertAlmostEqual(self.pick_depth(playing, 1), 2, places=5)
        self.assertAlmostEqual(self.pick_depth(playing, 1, "--time", "2"), 3, places=5)
        self.assertAlmostEqual(self.pick_depth(playing, 1, "--animation", "none"), 0, places=5)
        self.assertAlmostEqual(self.pick_depth(at_rest, 1, "--animation", "1"), 1, places=5)

    def test_unknown_clip_fails_script_but_not_recording(self) -> None:
        self.write("script.txt", "0 frame\n1 animation walk\n2 frame\n")
        self.assertIn("script.txt:2: unknown animation 'walk'",
                      self.tripod("replay", "script.txt", "model.gltf", status=1).stderr)
        self.write("script.txt", "0 animation walk\n0 start\n")
        self.assertIn("unknown animation 'walk'", self.tripod("replay", "script.txt", "model.gltf").stderr)
        self.write("script.txt", "0 speed 1e308\n")
        self.assertIn("the range is -1000 to 1000", self.tripod("replay", "script.txt", status=1).stderr)

    def test_fit_frames_current_pose(self) -> None:
        row = self.replay_script("0 animation slide\n1.5 frame\n1.5 action fit\n1.5 frame\n", *FRONT_VIEW)[-1]
        self.assertAlmostEqual(float(row["eye_x"]), 3, places=5)

    def test_camera_speed_does_not_depend_on_clip_time(self) -> None:
        def measure_distance(start_time: float) -> float:
            script = f"0 switch fps\n{start_time} press w\n{start_time + 0.5} release w\n4 end\n"
            return 10 - float(self.replay_script(script, *FRONT_VIEW, "--animation", "slide")[-1]["eye_z"])
        self.assertGreater(measure_distance(0), 0)
        self.assertAlmostEqual(measure_distance(0), measure_distance(1.25), places=6)

    def test_bench_records_playback_and_times_it(self) -> None:
        result = self.run_bench("--animation", "0", "--time", "0.5", "--variant", "green", "--csv", "frames.csv")
        self.assertLessEqual({"animation": "slide", "time": "0.5", "variant": "green"}.items(),
                             result["settings"].items())
        self.assertGreater(result["phases_ms"]["animation"]["max"], 0)
        rows = list(csv.DictReader((self.folder / "frames.csv").read_text().splitlines()))
        self.assertGreater(max(float(row["animation_ms"]) for row in rows), 0)
        slowest = rows[result["slowest"]["frame"]]
        command = shlex.split(result["slowest"]["command"])
        self.assertAlmostEqual(float(command[command.index("--time") + 1]), (0.5 + float(slowest["time"])) % 2)

        at_rest = self.run_bench()
        self.assertFalse({"animation", "time", "variant"} & at_rest["settings"].keys())
        self.assertNotIn("animation", at_rest["phases_ms"])
        self.assertEqual(at_rest["model"], result["model"])

    def test_bench_versus_keeps_views_and_uses_each_clip(self) -> None:
        self.write("copy.gltf", create_animated_model())
        for flags, expected_clip in (("--animation none", None), ("--animation 1", "come closer"),
                                     ("copy.gltf", "slide"), ("copy.gltf --animation none", None)):
            with self.subTest(flags):
                a = self.run_bench("--animation", "slide", "--vs", flags, "--threshold", "1000")
                b = a["others"][0]
                self.assertEqual((a["settings"]["animation"], b["settings"].get("animation")), ("slide", expected_clip))
                self.assertEqual(a["path"]["views"], b["path"]["views"])
                self.assertEqual("animation" in b["phases_ms"], expected_clip is not None)
