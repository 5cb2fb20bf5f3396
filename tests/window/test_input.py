"""Keys, the pointer and gamepads in the real window."""
import struct
import subprocess

from desktop import INSTANT, STEADY, Viewer, WindowTest, same_picture
from product import BUILD

FRONT = ("--eye", "0,0,5", "--target", "0,0,0")
START = "--eye 0,0,5 --target 0,0,0 --fov 45"


def eye(view: str) -> list[float]:
    return [float(number) for number in view.split()[1].split(",")]


def hold_until_it_moves(viewer: Viewer, key: str) -> None:
    def last_eye() -> list[str]:
        return [viewer.poses()[-1][f"eye_{axis}"] for axis in "xyz"]
    before = last_eye()
    viewer.xdotool(f"keydown {key}")
    viewer.wait_for(lambda: last_eye() != before, "the camera to move")


class InputTest(WindowTest):
    def test_a_recording_replays_to_the_same_bits(self) -> None:
        self.write("config/tripod/config.ini", "[all]\ndamping = 0.02\n[walk]\nspeed = 0.3\n[keys]\nmove-forward = m\n")
        model = self.write("model.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\n")
        other = self.write("other #2.obj", "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 3 2\n")
        viewer = self.open(model, other, "--record", "run.txt", "--up", "z", "--fov", "50")
        viewer.drag((150, 150), (230, 120))
        viewer.xdotool("click 4 key b key o")
        viewer.drag((200, 150), (180, 170), button=3)
        viewer.xdotool("key space windowsize @ 420 260")
        viewer.wait_for_title("fps")
        hold_until_it_moves(viewer, "m")
        viewer.xdotool("keyup m key 3 key Left key bracketright key Next")
        viewer.wait_for_title("other #2.obj (2/2) - focus")
        viewer.wait_for(lambda: viewer.xdotool("key 7") or "walk" in viewer.title(), "the plugins")
        hold_until_it_moves(viewer, "m")
        viewer.xdotool("key j keyup m")
        viewer.quit()

        shown = viewer.poses_path.read_text()
        (self.folder / "config/tripod/config.ini").unlink()
        self.assertEqual(self.tripod("replay", "run.txt", model).stdout, shown)
        self.assertIn("recorded on another model", self.tripod("replay", "run.txt").stderr)
        self.launch(model, "--script", "run.txt").finish()
        self.assertEqual(viewer.poses_path.read_text(), shown)

    def test_switching_and_capturing_do_not_move_the_view_and_held_keys_are_forgotten(self) -> None:
        viewer = self.open(*FRONT, *INSTANT)
        for key, name in ("space", "fps"), ("3", "focus"), ("shift+space", "fps"):
            viewer.xdotool(f"key {key}")
            viewer.wait_for_title(f"cube - {name} - tripod")
        viewer.xdotool("key Tab")
        self.assertEqual(viewer.view(), START)
        viewer.xdotool("mousemove_relative 5000 3000")
        self.assertEqual(viewer.view(), START)
        viewer.xdotool("mousemove_relative -- -30 0")
        looked = viewer.view()
        self.assertNotEqual(looked, START)
        self.assertEqual(eye(looked), eye(START))
        viewer.xdotool("key Escape")
        viewer.view()
        viewer.point(100, 100)
        self.assertEqual(viewer.view(), looked)

        root = viewer.xdotool("search --maxdepth 0 --name .*")
        for interruption in f"windowfocus --sync {root} windowfocus --sync @", "key 1":
            hold_until_it_moves(viewer, "w")
            viewer.xdotool(interruption)
            self.assertEqual(viewer.view(), viewer.view(), interruption)
            viewer.xdotool("keyup w")
        viewer.quit()

    def test_keys_are_physical_and_help_shows_the_layouts_labels(self) -> None:
        w, c, ctrl = "25", "54", "37"  # X's key codes for those places
        helps = []
        for layout in ["us"], ["fr"], ["us", "-variant", "dvorak"]:
            subprocess.run(["setxkbmap", *layout], env=self.env, check=True)
            viewer = self.open(*FRONT, *INSTANT, "--controller", "fps", *STEADY, size="480x300")
            viewer.xdotool("key F1")
            viewer.wait_for_panel(20, 100)
            helps.append(viewer.picture().crop((220, 60, 334, 200)))
            hold_until_it_moves(viewer, w)
            x, y, z = eye(viewer.view(f"{ctrl}+{c} keyup {w}"))
            self.assertTrue(x == 0 and y == 0 and z < 5, layout)
            viewer.quit()
        self.assertFalse(any(same_picture(helps[i], helps[i - 1]) for i in range(3)))

    def test_the_overlay_takes_clicks_and_saves_parameters(self) -> None:
        config = self.write("config/tripod/config.ini", "; mine\r\n[orbit]\r\nsensitivty = 1\r\n[fsp]\r\nspeed = 2\r\n")
        viewer = self.open(*FRONT, *INSTANT, size="640x400")
        viewer.wait_for_message(f"{config}:3: unknown parameter 'sensitivty'; did you mean 'sensitivity'?")
        viewer.wait_for_message(f"{config}:5: unknown controller 'fsp'; did you mean 'fps'?")
        viewer.point(320, 16, "click 1 key F2")  # dismisses those messages, which may cover the slider
        viewer.wait_for_panel(352, 140)
        viewer.drag((450, 171), (639, 50))
        viewer.xdotool("key ctrl+s")
        self.assertEqual(viewer.view(), START)
        self.assertIn("; mine\n[orbit]\nsensitivty = 1\nsensitivity = 3\n", config.read_text())
        viewer.point(614, 56, "click 1")
        viewer.wait_for(lambda: eye(viewer.view()) == [5, 0, 0], "the view along X")
        viewer.quit()

    def test_a_gamepad_is_polled_only_while_it_is_there(self) -> None:
        def plug_in(left_y: float, right_bumper: bool) -> None:
            state = struct.pack("5x?10x6f", right_bumper, 0, left_y, 0, 0, -1, -1)
            self.write("next", state).replace(self.folder / "gamepad")

        self.env["LD_LIBRARY_PATH"] = f"{BUILD}/tests/window"  # LD_PRELOAD cannot hold a path with a space
        self.env["LD_PRELOAD"] = self.env.get("LD_PRELOAD", "") + " libfake_gamepad.so"
        self.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        plug_in(0.1, False)
        viewer = self.open(*FRONT, *INSTANT)
        plug_in(0.1, True)
        viewer.wait_for_title("fps")
        self.assertEqual({pose["eye_z"] for pose in viewer.poses()}, {"5"})
        plug_in(-1, False)
        viewer.wait_for(lambda: float(viewer.poses()[-1]["eye_z"]) < 5, "the camera to move")
        (self.folder / "gamepad").unlink()
        viewer.wait_until_idle()
        viewer.quit()
