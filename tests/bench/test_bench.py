"""tripod bench: its paths, and what its reports hold."""
import base64
import csv
import io
import json
import math
import statistics
import subprocess
from typing import Any

from PIL import Image
from product import TRIPOD, ProductTest
from reports import HITCH, QUICK, Page

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
DRAG = "0 size 40 30 2\n0 cursor 20 15\n0.02 press mouse-left\n0.05 cursor 35 10\n0.1 scroll 1\n0.2 end\n"
POSE = [f"{vector}_{axis}" for vector in ("eye", "forward", "up") for axis in "xyz"] + ["distance", "fov", "projection"]
BUSY = ("input", "controller", "isolation", "culling", "recording", "presenting")


class BenchTest(ProductTest):
    def bench(self, *arguments: str) -> dict[str, Any]:
        """Returns the stored result, and keeps the summary and the rows."""
        self.summary = self.tripod("bench", *arguments, "--json", "out.json", "--csv", "out.csv").stdout
        self.rows = list(csv.DictReader((self.folder / "out.csv").read_text().splitlines()))
        result: dict[str, Any] = json.loads((self.folder / "out.json").read_text())
        return result

    def column(self, name: str) -> list[float]:
        return [float(row[name]) for row in self.rows]

    def slowest_row(self) -> dict[str, str]:
        return max(self.rows, key=lambda row: float(row["frame_ms"]))

    def render_printed_view(self) -> Image.Image:
        command = self.summary.splitlines()[-1].strip().removeprefix("tripod")
        subprocess.run(["bash", "-c", f'"$0" render {command} --detail auto -o view.png', TRIPOD], cwd=self.folder,
                       env=self.env, check=True)
        return Image.open(io.BytesIO((self.folder / "view.png").read_bytes()))

    def test_the_reports_agree(self) -> None:
        result = self.bench(*QUICK, "--frames=12", "--trace=trace.json")
        self.assertEqual((result["format"], result["frames"], len(result["runs"]), len(self.rows)), (1, 12, 5, 60))
        self.assertIn(result["device"], self.summary)
        self.assertGreater(result["first_frame_ms"], result["load_ms"])
        self.assertEqual(result["triangles"], statistics.mean(self.column("triangles")))
        for name in ("frame_ms", "cpu_ms", "gpu_ms"):
            times = self.column(name)
            cuts = statistics.quantiles(times, n=100, method="inclusive")
            for key, value in {"mean": statistics.mean(times), "median": cuts[49], "p95": cuts[94], "p99": cuts[98],
                               "max": max(times)}.items():
                self.assertAlmostEqual(result[name][key], value, places=4)
        for row in self.rows:
            self.assertAlmostEqual(float(row["cpu_ms"]), sum(float(row[f"{phase}_ms"]) for phase in BUSY), places=4)
        histogram = [line.split(" ms")[1].replace("or more", "") for line in self.summary.splitlines()
                     if line.startswith(" ") and " ms " in line]
        self.assertEqual(sum(int(line.split()[0]) for line in histogram), 60)
        self.check_trace(json.loads((self.folder / "trace.json").read_text())["traceEvents"])

    def check_trace(self, events: list[dict[str, Any]]) -> None:
        tracks = {event["args"]["name"]: event["tid"] for event in events if event["name"] == "thread_name"}
        slices = {name: [event for event in events if event["ph"] == "X" and event["tid"] == track]
                  for name, track in tracks.items()}
        self.assertEqual({event["ph"] for event in events}, {"M", "X", "C"})
        self.assertLessEqual({"input", "recording"}, {event["name"] for event in slices["CPU"]})
        self.assertEqual({event["name"] for event in slices["GPU"]}, {"scene"})
        self.assertAlmostEqual(sum(event["dur"] for event in slices["Frames"]) / 1000, sum(self.column("frame_ms")), 2)
        for track in slices.values():
            for earlier, later in zip(track, track[1:]):
                self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"])

    def test_the_default_path_is_one_orbit_about_the_up_axis(self) -> None:
        self.bench(*QUICK, "--frames=4", "--runs=2", "--up=z", "--eye=6,2,5", "--target=1,2,3")
        eyes = list(zip(*(self.column(f"eye_{axis}") for axis in "xyz")))
        self.assertEqual(eyes[:4], eyes[4:])
        for eye, expected in zip(eyes, [(6, 2, 5), (1, 7, 5), (-4, 2, 5), (1, -3, 5)]):
            self.assertLess(math.dist(eye, expected), 1e-9)

    def test_a_script_gives_the_poses_of_replay_at_its_own_size(self) -> None:
        self.write("drag.txt", DRAG)
        result = self.bench("--script=drag.txt", "--runs=2", "--warmup=0.01", "--no-timestamps")
        replayed = list(csv.DictReader(self.tripod("replay", "drag.txt").stdout.splitlines()))[1:]
        self.assertEqual([[row[key] for key in POSE] for row in self.rows],
                         [[row[key] for key in POSE] for row in replayed] * 2)
        self.assertEqual(result["settings"]["size"], "80x60")
        self.assertNotIn("gpu_ms", result)
        self.assertEqual({row["gpu_ms"] for row in self.rows}, {""})
        self.assertIn("no timestamps", self.summary)

    def test_a_slow_step_is_booked_to_its_frame_and_its_controller(self) -> None:
        self.write("scroll.txt", "0.1 scroll 1\n0.2 end\n")
        self.bench(*QUICK, *HITCH, "--set=hitch.sleep=0.1", "--script=scroll.txt", "--runs=1")
        self.assertNotEqual(self.rows[6]["eye_x"], self.rows[5]["eye_x"])
        self.assertGreaterEqual(float(self.rows[6]["controller_ms"]), 100)
        self.assertGreater(float(self.rows[6]["isolation_ms"]), 0)
        self.assertGreaterEqual(sum(self.column("frame_ms")), 100)

    def test_the_page_and_the_command_lead_to_the_slowest_frame(self) -> None:
        name = "-<img onerror=x>&'\"$(a)\x1b[2J\n.obj"
        self.write(name, TRIANGLE)
        result = self.bench(f"./{name}", *QUICK, "--frames=8", "--runs=1", "--samples=1", "--html=page.html",
                            "--trace=trace.json")
        shown = "-<img onerror=x>&'\"$(a)\ufffd[2J\ufffd.obj"
        page = Page(self.folder / "page.html")
        page.assert_self_contained()
        trace = json.loads((self.folder / "trace.json").read_text())
        for text in (self.summary, page.text, result["model"]["name"], trace["traceEvents"][0]["args"]["name"]):
            self.assertIn(shown, text)
            self.assertNotIn("\x1b", text)

        self.assertEqual(result["slowest"]["frame"], int(self.slowest_row()["frame"]))
        eye = [float(number) for number in self.summary.split("--eye ")[1].split()[0].split(",")]
        self.assertLess(math.dist(eye, [float(self.slowest_row()[f"eye_{axis}"]) for axis in "xyz"]), 1e-6)
        [source] = page.values("img", "src")
        picture = Image.open(io.BytesIO(base64.b64decode(source.split(",")[1])))
        self.assertEqual(picture.tobytes(), self.render_printed_view().tobytes())

    def test_all_controllers_get_the_same_input(self) -> None:
        result = self.bench(*QUICK, "--controller=all", "--frames=16", "--runs=1", "--html=page.html")
        results = {each["label"]: each for each in (result, *result["others"])}
        self.assertEqual(list(results), ["orbit", "fps", "focus", "arcball", "map", "path", "walk"])
        for name, each in results.items():
            self.assertEqual(each["settings"]["controller"], name)
            self.assertEqual(each["phases_ms"]["isolation"]["max"] > 0, name not in ("orbit", "fps", "focus"))
            self.assertGreater(len({row["eye_x"] for row in self.rows if row["label"] == name}), 2, name)
            self.assertRegex(self.summary, rf"\n{name} +\d")
        Page(self.folder / "page.html").assert_self_contained()

    def test_two_settings_take_turns(self) -> None:
        self.write("scroll.txt", "0 scroll 1\n0.02 end\n")
        result = self.bench(*QUICK, *HITCH, "--script=scroll.txt", "--runs=3", "--threshold=1000000", "--trace=t.json",
                            "--vs", "--in-process --set 'hitch.sleep=0.001'", "--html=page.html")
        self.assertEqual(result["others"][0]["settings"],
                         result["settings"] | {"in-process": "on", "set": "hitch.sleep=0.001"})
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        turns = sorted((event["ts"], event["pid"]) for event in events
                       if event["name"] == "input" and event["args"]["frame"] == 0)
        self.assertEqual([side for _, side in turns], [1, 2, 2, 1, 1, 2])
        ratios = [b["mean_ms"] / a["mean_ms"] for a, b in zip(result["runs"], result["others"][0]["runs"])]
        self.assertAlmostEqual(result["comparison"]["ratio"] / statistics.geometric_mean(ratios), 1)
        self.assertIn("over interleaved runs", self.tripod("compare", "out.json", "--threshold=1000000").stdout)
        self.assertIn("Slowest frame of B", Page(self.folder / "page.html").text)

    def test_hashes_follow_content_and_not_names(self) -> None:
        def hashes(model: str, script: str, *flags: str) -> tuple[str, str]:
            result = self.bench(model, "--script", script, *QUICK, "--runs=1", *flags)
            return result["model"]["hash"], result["path"]["hash"]
        for name, content in {"a.obj": TRIANGLE, "b.obj": TRIANGLE, "c.obj": TRIANGLE.replace("v 1", "v -1"),
                              "a.txt": DRAG, "b.txt": "# the same\r\n" + DRAG.replace("\n", "\r\n"),
                              "c.txt": DRAG.replace("35", "36")}.items():
            self.write(name, content)
        first = hashes("a.obj", "a.txt")
        self.assertEqual(first, hashes("b.obj", "b.txt", "--size=20x90"))
        self.assertFalse(set(first) & set(hashes("c.obj", "c.txt")))

    def test_a_result_on_standard_output_is_alone_there(self) -> None:
        run = self.tripod("bench", *QUICK, "--frames=1", "--runs=1", "--json", "-")
        self.assertEqual(json.loads(run.stdout)["frames"], 1)
        self.assertIn("median", run.stderr)

    def test_wrong_usage(self) -> None:
        model = self.write("model.obj", TRIANGLE)
        self.write("drag.txt", DRAG)
        for arguments, message in [
                (["--frames=0"], "--frames takes"), (["--runs=many"], "--runs takes"), (["a.obj", "b.obj"], "one model"),
                (["--threshold=-1"], "--threshold takes"), (["--present-mode=fifo"], "add --window"),
                (["--controller=orbti"], "orbit"), (["--vs=--runs 3"], "--runs"), (["--vs=--set 'a"], "left open"),
                (["--controller=all", "--vs="], "choose one"), (["--json", "model.obj"], "overwrite the model"),
                (["--script=drag.txt", "--csv=./drag.txt"], "which is the script"),
                (["--json=x", "--csv=x"], "the same file"), (["--json", "--csv"], "name of the file")]:
            with self.subTest(arguments):
                self.assertIn(message, self.tripod("bench", *arguments, status=2).stderr)
        self.assertEqual(model.read_text(), TRIANGLE)

    def test_an_endless_script_is_refused(self) -> None:
        self.write("long.txt", "9000000 end\n")
        self.assertIn("shorter path", self.tripod("bench", "--script=long.txt", status=1).stderr)
