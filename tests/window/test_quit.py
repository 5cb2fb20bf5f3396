"""Quitting while the viewer is blocked. Each block lasts far beyond the tests' timeout, so no test measures time."""
import os
import signal
from pathlib import Path

from desktop import INSTANT, STEADY, Viewer, WindowTest, wheel_plugin
from preload import preload_mock, stop_preloading

QUIT_METHODS = ("ctrl+q", "close", signal.SIGINT, signal.SIGTERM)


class QuitTest(WindowTest):
    def open_with_helpers(self, *arguments: str | Path) -> Viewer:
        """Records a drag under a plugin that runs in a helper process."""
        for name in "stalled", "stall-present", "stall-submit", "stall-destroy", "run.txt":
            (self.folder / name).unlink(missing_ok=True)
        preload_mock(self.env, "stalling_driver")
        viewer = self.open("--record", "run.txt", "--controller", "arcball", *INSTANT, *STEADY, *arguments)
        stop_preloading(self.env)
        viewer.drag((200, 150), (260, 150))
        viewer.view()
        self.assertTrue(viewer.helpers())
        return viewer

    def wait_until_stalled(self, viewer: Viewer) -> None:
        viewer.wait_for((self.folder / "stalled").exists, "the stall")

    def assert_quits(self, viewer: Viewer, method: str | signal.Signals) -> None:
        helpers = viewer.helpers()
        if isinstance(method, signal.Signals):
            viewer.process.send_signal(method)
            viewer.finish(-method)
        elif method == "close":
            viewer.quit()
        else:
            viewer.xdotool(f"key {method}")
            viewer.finish()
        self.assertEqual([helper for helper in helpers if helper.exists()], [])

    def assert_recording_replays(self, viewer: Viewer) -> None:
        self.assertGreater(len({pose["eye_x"] for pose in viewer.poses()}), 1)
        self.assertEqual(self.tripod("replay", "run.txt").stdout, viewer.poses_path.read_text())

    def test_quit_during_a_frame_closes_the_recording(self) -> None:
        for method in QUIT_METHODS:
            with self.subTest(method):
                viewer = self.open_with_helpers()
                self.write("stall-present", "")
                viewer.xdotool("click 4")
                self.wait_until_stalled(viewer)
                self.assert_quits(viewer, method)
                self.assert_recording_replays(viewer)
                self.assertEqual((self.folder / "run.txt").read_text().split()[-1], "end")
                self.assertEqual(viewer.messages(), "")

    def test_keys_pressed_during_a_slow_frame_apply_before_quitting(self) -> None:
        viewer = self.open_with_helpers()
        viewer.wait_until_idle()
        self.write("stall-fence", "")
        viewer.xdotool("click 4")
        self.wait_until_stalled(viewer)
        viewer.xdotool("key b key ctrl+s")
        self.assert_quits(viewer, "ctrl+q")
        self.assertEqual(len(list(self.folder.glob("data/tripod/bookmarks/*"))), 1)
        self.assertIn("damping = 0", (self.folder / "config/tripod/config.ini").read_text())
        self.assert_recording_replays(viewer)

    def test_quit_during_an_lod_build(self) -> None:
        size = 32
        vertices = "".join(f"v {x} {y} {x * y % 3}\n" for y in range(size) for x in range(size))
        corners = (y * size + x + 1 for y in range(size - 1) for x in range(size - 1))
        faces = "".join(f"f {index} {index + 1} {index + size + 1} {index + size}\n" for index in corners)
        model = self.write("model.obj", vertices + faces)
        for method in QUIT_METHODS:
            with self.subTest(method):
                for name in "stalled", "run.txt":
                    (self.folder / name).unlink(missing_ok=True)
                preload_mock(self.env, "stalling_simplifier")
                viewer = self.open(model, "--record", "run.txt")
                stop_preloading(self.env)
                self.wait_until_stalled(viewer)
                viewer.view()  # the window still handles input
                self.assert_quits(viewer, method)
                self.assertEqual((self.folder / "run.txt").read_text().split()[-1], "end")
                self.assertEqual(viewer.messages(), "")

    def test_signal_while_reading_a_script_from_a_pipe(self) -> None:
        os.mkfifo(self.folder / "pipe")
        viewer = self.launch("--script", "pipe")
        with (self.folder / "pipe").open("w"):  # returns once tripod has opened it
            self.assert_quits(viewer, signal.SIGTERM)

    def test_rebound_quit_key_works_during_a_frame(self) -> None:
        self.write("config/tripod/config.ini", "[keys]\nquit = alt+n\n")
        viewer = self.open_with_helpers()
        self.write("stall-present", "")
        viewer.xdotool("click 4")
        self.wait_until_stalled(viewer)
        self.assert_quits(viewer, "alt+n")

    def test_quit_during_a_capture_leaves_no_partial_screenshot(self) -> None:
        viewer = self.open_with_helpers()
        viewer.xdotool("key h")
        viewer.wait_until_idle()
        self.write("stall-submit", "")
        viewer.xdotool("key F12")
        self.wait_until_stalled(viewer)
        self.assert_quits(viewer, "ctrl+q")
        self.assert_recording_replays(viewer)
        self.assertEqual(list(self.folder.glob("*.png")), [])

    def test_slow_shutdown_keeps_the_exit_status(self) -> None:
        viewer = self.open_with_helpers("--poses", "/dev/full")
        self.write("stall-destroy", "")
        viewer.xdotool("key ctrl+q")
        viewer.finish(1)
        self.assertIn("cannot write to /dev/full", viewer.messages())

    def test_quit_during_a_load_that_cannot_be_cancelled(self) -> None:
        model = self.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        os.mkfifo(self.folder / "pipe.obj")  # opening it blocks, since it has no writer
        viewer = self.open(model, "pipe.obj", *STEADY)
        viewer.xdotool("key Next")
        viewer.view()
        self.assert_quits(viewer, "close")

    def test_quit_does_not_wait_for_the_steps_of_a_slow_plugin(self) -> None:
        statement = 'fclose(fopen("stalled", "w")); thrd_sleep(&(struct timespec){0, 300000000}, 0)'
        source = self.write("mine.c", "#include <stdio.h>\n#include <threads.h>\n" + wheel_plugin(statement))
        for isolation, method in ((), "ctrl+q"), (("--in-process",), "ctrl+q"), (("--in-process",), signal.SIGTERM):
            with self.subTest(isolation=isolation, method=method):
                (self.folder / "stalled").unlink(missing_ok=True)
                viewer = self.open("--plugin", source, "--controller", "mine", "--record", "run.txt", *isolation)
                viewer.xdotool("click --repeat 400 4")  # two minutes of steps
                self.wait_until_stalled(viewer)
                self.assert_quits(viewer, method)
                self.assertIn("frame", (self.folder / "run.txt").read_text())
