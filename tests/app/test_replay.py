"""tripod replay, as outside scripts use it."""
import csv
import io
import math

from product import ProductTest

Row = dict[str, str]
HEADER = "time,controller,eye_x,eye_y,eye_z,forward_x,forward_y,forward_z,up_x,up_y,up_z,distance,fov,projection"
FRONT = ("--eye", "0,0,5", "--target=0,0,0")
DRAG = "0 cursor 500 400\n0.1 press mouse-left\n0.2 cursor 600 400\n0.3 release mouse-left\n"


def vector(row: Row, name: str) -> list[float]:
    return [float(row[f"{name}_{axis}"]) for axis in "xyz"]


def yaw(row: Row) -> float:
    return math.degrees(math.atan2(float(row["forward_x"]), -float(row["forward_z"])))


def taps(*timed_keys: tuple[float, str]) -> str:
    return "".join(f"{time} press {key}\n{time} release {key}\n" for time, key in timed_keys)


class ReplayTest(ProductTest):
    def replay(self, script: str, *flags: str) -> list[Row]:
        output = self.tripod("replay", self.write("script.txt", script), *flags).stdout
        self.assertEqual(output.splitlines()[0], HEADER)
        return list(csv.DictReader(io.StringIO(output)))

    def assert_near(self, actual: list[float], expected: list[float]) -> None:
        self.assertLess(math.dist(actual, expected), 1e-6, f"{actual} is not {expected}")

    def test_prints_the_pose_before_any_event_and_then_each_frame(self) -> None:
        rows = self.replay("0 switch fps\n0.3 end\n", "--rate", "10", "--fov", "30", *FRONT)
        self.assertEqual([row["time"] for row in rows],
                         ["0", "0", "0.10000000000000001", "0.20000000000000001", "0.29999999999999999"])
        self.assertEqual([row["controller"] for row in rows], ["orbit"] + 4 * ["fps"])
        self.assert_near(vector(rows[0], "eye") + vector(rows[0], "forward") + vector(rows[0], "up"),
                         [0, 0, 5, 0, 0, -1, 0, 1, 0])
        self.assertEqual([rows[0][key] for key in ("distance", "fov", "projection")], ["5", "30", "perspective"])

    def test_the_start_is_fitted_to_the_size_that_the_script_begins_with(self) -> None:
        rows = self.replay("0 cursor 1 1\n0 size 400 1200\n0.1 end\n")
        self.assertEqual(rows[0], self.replay("", "--size", "400x1200")[0])
        self.assertNotEqual(rows[0], self.replay("")[0])
        self.assertEqual(vector(rows[-1], "eye"), vector(rows[0], "eye"))

    def test_flags_set_parameters_and_the_config_file_is_ignored(self) -> None:
        self.write("config/tripod/config.ini", "[orbit]\nsensitivity = 1\n[keys]\nleft-drag = none\n")
        self.assertAlmostEqual(yaw(self.replay(DRAG + "3 end", *FRONT)[-1]), 30)
        flags = ("--set", "orbit.sensitivity=0.1", "--set", "orbit.damping=0", "--set=damping=1")
        self.assertAlmostEqual(yaw(self.replay(DRAG, *FRONT, *flags)[-1]), 10)

    def test_space_and_digits_reach_the_plugins_too(self) -> None:
        script = taps((1, "space"), (2, "3"), (3, "space"), (4, "9"), (5, "1")) + "6 press left-shift\n6 press space"
        self.assertEqual([row["controller"] for row in self.replay(script, "--rate", "1")[1:]],
                         ["orbit", "fps", "focus", "arcball", "arcball", "orbit", "walk"])

    def test_axis_views_and_the_projection(self) -> None:
        script = taps((0, "x"), (2, "o")) + "2 press left-shift\n" + taps((2, "y")) + "4 end"
        rows = self.replay(script, "--rate", "0.5")
        self.assert_near(vector(rows[2], "forward"), [-1, 0, 0])
        self.assertGreater(float(rows[3]["forward_y"]), 1 - 1e-7)
        self.assertEqual(rows[3]["projection"], "orthographic")

    def test_bookmarks_work_under_any_controller(self) -> None:
        script = taps((0, "b")) + DRAG + taps((3, "b"), (3, "2"), (4, "right-bracket"), (6, "left-bracket")) + "9 end"
        rows = self.replay(script, "--rate", "1", *FRONT)[1:]
        self.assert_near(vector(rows[6], "eye"), [0, 0, 5])
        self.assert_near(vector(rows[9], "eye"), vector(rows[3], "eye"))
        self.assertEqual(rows[9]["controller"], "fps")
        self.assertFalse((self.folder / "data").exists())

    def test_a_reload_stops_the_easing_as_it_does_in_the_window(self) -> None:
        flags = ("--controller", "arcball", "--set", "damping=1", *FRONT)
        eased = self.replay("0 scroll 3\n1 end", *flags)
        reloaded = self.replay("0 scroll 3\n0.1 reload arcball\n1 end", *flags)
        self.assertNotEqual(vector(eased[10], "eye"), vector(eased[-1], "eye"))
        self.assertEqual(vector(reloaded[10], "eye"), vector(reloaded[-1], "eye"))
        self.write("builtin.txt", "1 reload orbit")
        self.assertIn("builtin.txt:1: orbit is built in", self.tripod("replay", "builtin.txt", status=1).stderr)

    def test_a_stall_does_not_throw_the_camera(self) -> None:
        script = "0 press w\n1 stall 5\n2 cursor 1 1\n3 cursor 2 2\n4 cursor 3 3\n6.1 end"
        rows = self.replay(script, "--controller", "fps", *FRONT)
        self.assertAlmostEqual(float(rows[62]["time"]) - float(rows[61]["time"]), 5 + 1 / 60)
        self.assertLess(math.dist(vector(rows[61], "eye"), vector(rows[62], "eye")), 0.25 * math.sqrt(3))

    def test_a_stick_moves_only_past_its_dead_zone(self) -> None:
        script = "0 axis left-y -0.1\n1 axis left-y -1\n2 axis left-y 0\n5 end"
        rows = self.replay(script, "--controller", "fps", *FRONT)
        self.assert_near(vector(rows[61], "eye"), [0, 0, 5])
        self.assert_near(vector(rows[-1], "eye"), [0, 0, 5 - math.sqrt(3)])

    def test_a_model_that_does_not_open_is_named_with_its_line(self) -> None:
        self.write("moved.txt", "0 scroll 1\n1 open gone.obj\n")
        self.assertIn("moved.txt:2: gone.obj: No such file", self.tripod("replay", "moved.txt", status=1).stderr)

    def test_mistakes_get_one_message_and_the_right_status(self) -> None:
        self.write("good.txt", "1 end")
        self.write("bad.txt", "0 scroll 1\n1 switch fpz\n")
        for arguments, status, message in [
            ("", 2, "name a script"),
            ("good.txt missing.obj --controller orbt", 2, "did you mean 'orbit'?"),
            ("good.txt --set orbit.sensitivty=1", 2, "did you mean 'sensitivity'?"),
            ("good.txt --set fps.speed=-1", 2, "fps.speed goes from"),
            ("good.txt --set fps.speed", 2, "NAME.KEY=VALUE"),
            ("good.txt --eye 1,2", 2, "--eye takes three numbers"),
            ("good.txt --eye 1,2,3 --target 1,2,3", 2, "same point"),
            ("good.txt --size 0x5", 2, "--size takes"),
            ("good.txt --rate 0", 2, "--rate takes"),
            ("good.txt missing.obj", 1, "missing.obj"),
            ("missing.txt", 1, "cannot read missing.txt"),
            ("bad.txt", 1, "bad.txt:2: unknown controller 'fpz'; did you mean 'fps'?"),
        ]:
            with self.subTest(arguments):
                result = self.tripod("replay", *arguments.split(), status=status)
                self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1))
                self.assertIn(message, result.stderr)
