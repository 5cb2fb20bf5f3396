"""What a recording holds, and which flags override it."""
import csv
import io
import json

from desktop import WindowTest
from product import TESTS

COURTYARD = TESTS / "released/session/courtyard.obj"
SCRIPT = """0 size 64 48
0 cursor 20 20
0 press mouse-left
0.02 cursor 40 25
0.03 release mouse-left
0.04 press c
0.1 switch focus
0.1 scroll 1
0.2 end
"""
# The wheel narrows the field of view by the parameter KEY.
PLUGIN = """#include <tripod/controller.h>
static const tripod_parameter parameters[] = {{.key = "%s", .label = "Step", .initial = %d, .min = 0, .max = 9}, {0}};
static const tripod_action actions[] = {{"boost", "Boost", "%s"}, {0}};
static uint32_t on_step(void *state, tripod_step *step) {
    if (step->kind == TRIPOD_STEP_WHEEL)
        step->pose.fov -= step->parameters[0];
    return 0;
}
const tripod_controller tripod_plugin = {TRIPOD_ABI_VERSION, sizeof tripod_plugin, "aaa", .parameters = parameters,
                                         .actions = actions, .step = on_step};
"""


def parse_rows(table: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(table)))


class RecordingTest(WindowTest):
    def record(self, script: str, *flags: str) -> str:
        """Writes run.txt and returns the poses that the window showed."""
        self.write("script.txt", script)
        self.tripod(COURTYARD, "--script", "script.txt", "--record", "run.txt", "--poses", "poses.csv", *flags)
        return (self.folder / "poses.csv").read_text()

    def replay(self, script: str, *flags: str) -> str:
        return self.tripod("replay", script, COURTYARD, *flags).stdout

    def read_events(self, kind: str) -> list[list[str]]:
        lines = [line.split() for line in (self.folder / "run.txt").read_text().splitlines()]
        return [fields[2:] for fields in lines if fields[1] == kind]

    def write_plugin(self, key: str = "step", initial: int = 1, action_key: str = "j") -> None:
        self.write("aaa.c", PLUGIN % (key, initial, action_key))

    def test_recording_holds_fit_pose_and_all_parameters(self) -> None:
        poses = self.record(SCRIPT, "--set", "flight_time=0")
        self.assertEqual(self.replay("run.txt"), poses)
        controllers = json.loads(self.tripod("list", "--json").stdout)["controllers"]
        expected = {f"{controller['name']}.{parameter['key']}" for controller in controllers
                    for parameter in controller["parameters"] if controller["name"] in ("orbit", "focus")}
        self.assertEqual({name for name, _ in self.read_events("set")}, expected)

        [fit] = self.read_events("fit")
        self.assertNotIn(["fit", "1"], self.read_events("action"))
        recording = (self.folder / "run.txt").read_text()
        self.write("edited.txt", recording.replace("fit " + " ".join(fit[:3]), "fit 7 8 9"))
        row = next(row for row in parse_rows(self.replay("edited.txt")) if float(row["time"]) > 0.04)
        self.assertEqual([row["eye_x"], row["eye_y"], row["eye_z"]], ["7", "8", "9"])

    def test_flags_override_recording_throughout(self) -> None:
        poses = self.record(SCRIPT)
        self.write("unswitched.txt", SCRIPT.replace("0.1 switch focus\n", ""))
        for controller in ("arcball", "orbit"):
            flags = ("--controller", controller)
            self.assertEqual(self.replay("run.txt", *flags), self.replay("unswitched.txt", *flags))
        for setting in ("orbit.sensitivity=1", "damping=0"):
            overridden = self.replay("run.txt", "--set", setting)
            self.assertEqual(overridden, self.replay("script.txt", "--set", setting))
            self.assertNotEqual(overridden, poses)

        flags = ("--controller", "arcball")
        self.tripod(COURTYARD, "--script", "run.txt", "--record", "again.txt", "--poses", "poses.csv", *flags)
        self.assertEqual((self.folder / "poses.csv").read_text(), self.replay("unswitched.txt", *flags))
        self.assertEqual(self.replay("again.txt"), self.replay("unswitched.txt", *flags))

    def test_later_plugin_versions_do_not_change_or_break_replay(self) -> None:
        self.write_plugin()
        poses = self.record("0 size 64 48\n0 switch aaa\n0 scroll 1\n0 press j\n0.1 end\n", "--plugin", "aaa.c")
        self.assertNotEqual(parse_rows(poses)[-1]["fov"], "45")
        self.write_plugin(initial=5)
        self.assertEqual(self.replay("run.txt", "--plugin", "aaa.c"), poses)

        self.write_plugin(key="renamed")
        result = self.tripod("replay", "run.txt", COURTYARD, "--plugin", "aaa.c")
        self.assertEqual(result.stderr.count("ignoring a recorded parameter"), 1)

        self.assertIn("unknown controller 'aaa'", self.tripod("replay", "run.txt", COURTYARD, status=1).stderr)
        self.assertEqual({row["controller"] for row in parse_rows(self.replay("run.txt", "--controller=fps"))}, {"fps"})

    def test_bundled_controllers_keep_their_digits_and_key_conflicts_are_reported(self) -> None:
        self.write_plugin(action_key="f")
        viewer = self.open("--plugin", "aaa.c")
        for digit, name in (("4", "arcball"), ("8", "aaa"), ("7", "walk")):
            viewer.xdotool(f"key {digit}")
            viewer.wait_for_title(f" - {name} - ")
        viewer.quit()
        self.assertEqual(viewer.messages().count("'aaa.boost' is taken by 'home'"), 1)

    def test_save_key_keeps_external_edits_and_dangling_symlink(self) -> None:
        link = self.folder / "config/tripod/config.ini"
        link.parent.mkdir(parents=True)
        link.symlink_to(self.folder / "real.ini")
        viewer = self.open("--set", "orbit.damping=0.5")
        viewer.xdotool("key ctrl+s")
        viewer.wait_for_message("Saved")
        viewer.quit()
        self.assertTrue(link.is_symlink())

        viewer = self.open("--set", "orbit.sensitivity=1")
        edited = (self.folder / "real.ini").read_text().replace("damping = 0.5", "damping = 0.25\nzoom_step = 0.6")
        self.write("real.ini", edited)
        viewer.xdotool("key ctrl+s")
        viewer.wait_for_message("Saved")
        viewer.quit()
        self.assertEqual(link.read_text(), edited + "sensitivity = 1\n")
