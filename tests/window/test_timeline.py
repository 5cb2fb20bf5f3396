"""An animated model in the window: the timeline, its keys, reloading and recording."""
import shlex

from animated_model import create_animated_model
from desktop import INSTANT, Viewer, WindowTest

# In a window of 640x480.
TIMELINE_Y = 404
PAUSE_BUTTON_X, CLIP_BUTTON_X, SLIDER_X = 38, 80, 280
LAST_MENU_ROW = (80, 360)


def get_flag(viewer: Viewer, name: str) -> str | None:
    words = shlex.split(viewer.view())
    return words[words.index(name) + 1] if name in words else None


class TimelineTest(WindowTest):
    def open_model(self, *flags: str) -> Viewer:
        self.write("model.gltf", create_animated_model())
        return self.open("model.gltf", *INSTANT, *flags, size="640x480")

    def assert_playing(self, viewer: Viewer) -> None:
        time = get_flag(viewer, "--time")
        viewer.wait_for(lambda: get_flag(viewer, "--time") != time, "the time to advance")

    def test_first_clip_plays_until_paused(self) -> None:
        viewer = self.open_model()
        self.assertEqual(get_flag(viewer, "--animation"), "slide")
        first_image = viewer.picture().crop((0, 100, 640, 380)).tobytes()
        viewer.wait_for(lambda: viewer.picture().crop((0, 100, 640, 380)).tobytes() != first_image, "motion")
        viewer.point(PAUSE_BUTTON_X, TIMELINE_Y, "click 1")
        viewer.wait_until_idle()
        self.assertEqual(get_flag(viewer, "--time"), get_flag(viewer, "--time"))
        viewer.xdotool("key m")
        self.assert_playing(viewer)

    def test_play_button_starts_first_clip_from_paused_rest_pose(self) -> None:
        viewer = self.open_model()
        viewer.xdotool("key m key shift+n")
        self.assertEqual(get_flag(viewer, "--animation"), "none")
        viewer.point(PAUSE_BUTTON_X, TIMELINE_Y, "click 1")
        self.assertEqual(get_flag(viewer, "--animation"), "slide")
        self.assert_playing(viewer)

    def test_minimized_window_sleeps(self) -> None:
        self.start_window_manager()
        viewer = self.open_model()
        viewer.xdotool("windowminimize --sync @")
        viewer.wait_until_idle()
        viewer.xdotool("windowactivate --sync @")
        row_count = len(viewer.poses())
        viewer.wait_for(lambda: len(viewer.poses()) > row_count + 20, "frames after restoring")

    def test_scrubbing_holds_time_and_then_resumes(self) -> None:
        viewer = self.open_model()
        viewer.point(SLIDER_X, TIMELINE_Y, f"mousedown 1 mousemove --window @ 630 {TIMELINE_Y}")
        viewer.wait_until_idle()
        self.assertEqual(get_flag(viewer, "--time"), "2")
        viewer.xdotool("mouseup 1")
        self.assert_playing(viewer)

    def test_reload_keeps_clip_time_pause_and_variant(self) -> None:
        viewer = self.open_model("--animation", "come closer", "--time", "1")
        viewer.xdotool("key m key v")
        view = viewer.view()
        self.assertRegex(view, "--animation 'come closer' --time [0-9.]+ --variant green$")
        viewer.wait_until_idle()
        image = viewer.picture().crop((100, 100, 540, 380)).tobytes()
        self.write("model.gltf", create_animated_model({"come closer": (4, (0, 1, 4)), "other": (1, (1, 1, 1))}))
        viewer.wait_for(lambda: viewer.picture().crop((100, 100, 540, 380)).tobytes() != image, "the reload")
        self.assertEqual(viewer.view(), view)

        self.write("model.gltf", create_animated_model({"only": (1, (1, 0, 0))}))
        viewer.wait_for(lambda: get_flag(viewer, "--animation") == "only", "the fallback to the first clip")

    def test_recording_replays_without_flags(self) -> None:
        self.write("second.gltf", create_animated_model({"approach": (3, (0, 0, 2))}))
        viewer = self.open_model("second.gltf", "--record", "run.txt", "--eye", "0,0,12", "--target", "0,0,0",
                                 "--variant", "green", "--time", "0.25")

        def pick_pivot() -> None:
            viewer.point(320, 240, "click 1 click 1")
            viewer.view()
        viewer.point(CLIP_BUTTON_X, TIMELINE_Y, "click 1")
        viewer.wait_for(lambda: viewer.picture().getpixel((200, 360)) == (0x1C, 0x1D, 0x21), "the clip menu")
        viewer.point(*LAST_MENU_ROW, "click 1")
        self.assertEqual(get_flag(viewer, "--animation"), "come closer")
        for keys in ("equal", "period", "m", "minus", "c"):
            viewer.xdotool(f"key {keys}")
            pick_pivot()
        viewer.drag((SLIDER_X, TIMELINE_Y), (SLIDER_X + 60, TIMELINE_Y))
        pick_pivot()
        viewer.xdotool("key Next")
        viewer.wait_for_title("second.gltf")
        pick_pivot()
        viewer.quit()
        self.assertGreater(len({row["distance"] for row in viewer.poses()}), 3)
        result = self.tripod("replay", "run.txt", "model.gltf")
        self.assertEqual((result.stdout, result.stderr), (viewer.poses_path.read_text(), ""))

    def test_script_stays_in_rest_pose(self) -> None:
        self.write("model.gltf", create_animated_model())
        self.write("script.txt", "0 size 400 300\n0.1 action fit\n0.2 action copy-view\n0.3 end\n")
        viewer = self.launch("model.gltf", "--script", "script.txt")
        self.assertIn("--animation none", viewer.process.communicate(timeout=60)[0])
        self.assertEqual(self.tripod("replay", "script.txt", "model.gltf").stdout, viewer.poses_path.read_text())
