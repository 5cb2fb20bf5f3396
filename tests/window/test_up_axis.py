"""The up axis control, and the files that release 1.0.0 wrote for an STL model while it opened Y up."""
import hashlib
import json
import shutil

from desktop import INSTANT, WindowTest
from product import TESTS

RELEASED = TESTS / "released/stl"
UP_BUTTON = (283, 88)  # in a window of 400x300


class UpAxisTest(WindowTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(RELEASED / "tetra.stl", self.folder)
        path_hash = hashlib.sha256(bytes((self.folder / "tetra.stl").resolve())).hexdigest()[:16]
        self.bookmarks_path = self.write(f"data/tripod/bookmarks/tetra.stl-{path_hash}.txt",
                                         (RELEASED / "bookmarks.txt").read_text())

    def get_starting_view(self, *flags: str) -> str:
        viewer = self.open("tetra.stl", *flags)
        view = viewer.view()
        viewer.quit()
        return view

    def test_choice_is_remembered_only_by_window(self) -> None:
        self.write("empty.txt", "")
        replayed = self.tripod("replay", "empty.txt", "tetra.stl").stdout
        y_up_view = self.get_starting_view("--up", "y")
        viewer = self.open("tetra.stl", *INSTANT, "--record", "run.txt")
        z_up_view = viewer.view()
        self.assertTrue(z_up_view.endswith("--up z") and y_up_view.endswith("--up y"))
        viewer.point(*UP_BUTTON, "click 1")
        self.assertEqual(viewer.view(), y_up_view)
        viewer.xdotool("key ctrl+u")
        self.assertEqual(viewer.view(), z_up_view)
        viewer.xdotool("key ctrl+u")
        viewer.drag((100, 150), (150, 170))
        viewer.view()
        viewer.quit()
        self.assertEqual(self.tripod("replay", "run.txt", "tetra.stl").stdout, viewer.poses_path.read_text())

        self.assertEqual(self.get_starting_view(), y_up_view)
        self.assertEqual(self.get_starting_view("--up", "z"), z_up_view)
        self.assertEqual(self.tripod("replay", "empty.txt", "tetra.stl").stdout, replayed)
        self.assertEqual(self.bookmarks_path.read_text(), (RELEASED / "bookmarks.txt").read_text())
        self.assertEqual(self.bookmarks_path.with_suffix(".settings").read_text(), "0 format 1\n0 up y\n")

    def test_unreadable_settings_are_reported_and_kept(self) -> None:
        settings_path = self.bookmarks_path.with_suffix(".settings")
        settings_path.write_text("0 format 2\n")
        viewer = self.open("tetra.stl")
        viewer.wait_for_message("this is format 2")
        viewer.xdotool("key ctrl+u")
        viewer.wait_for_message("the up axis was not saved")
        self.assertEqual(settings_path.read_text(), "0 format 2\n")

    def test_bookmarks_keep_their_views_under_either_axis(self) -> None:
        viewer = self.open("tetra.stl", "--record", "run.txt")
        z_up_view = viewer.view()
        viewer.xdotool("key b")
        # As release 1.0.0 printed them when it saved the bookmarks.
        for expected in ("--eye 2.95396339,2.87097476,5.42716234 --target 0.5,1,1.5 --fov 45 --up y",
                         "--eye 0.97688295,3.31123408,4.89319853 --target 0.48705795,0.93727577,1.4079125 --fov 45"
                         " --up y", z_up_view):
            viewer.xdotool("key bracketright")
            viewer.view()
            viewer.wait_until_idle()
            self.assertEqual(viewer.view(), expected)
        viewer.quit()
        self.assertEqual(self.tripod("replay", "run.txt", "tetra.stl").stdout, viewer.poses_path.read_text())
        self.assertFalse(self.bookmarks_path.with_suffix(".settings").exists())

    def test_rolled_bookmark_keeps_axis_that_it_was_saved_under(self) -> None:
        rolled = "0 bookmark 3 3 5 -0.1 0.3 0.3 0.9 5 45 perspective\n"
        self.bookmarks_path.write_text("0 format 1\n" + rolled)
        viewer = self.open("tetra.stl", *INSTANT, "--controller", "arcball", "--roll", "100")
        z_up_view = viewer.view()
        viewer.xdotool("key b key bracketleft")
        y_up_view = viewer.view()
        self.assertRegex(y_up_view, "^--eye 3,3,5 .* --roll .* --up y$")
        viewer.quit()

        viewer = self.open("tetra.stl", *INSTANT, "--controller", "arcball")
        for expected in (y_up_view, z_up_view):
            viewer.xdotool("key bracketright")
            self.assertEqual(viewer.view(), expected)

    def test_released_recording_replays_bit_for_bit(self) -> None:
        result = self.tripod("replay", RELEASED / "recording.txt", "tetra.stl")
        self.assertEqual((result.stdout, result.stderr), ((RELEASED / "poses.csv").read_text(), ""))

    def test_released_result_has_workload_of_up_y(self) -> None:
        expected = json.loads((RELEASED / "result.json").read_text())
        result = json.loads(self.tripod("bench", "tetra.stl", "--frames", "4", "--runs", "3", "--size", "64x48",
                                        "--up", "y", "--json", "-").stdout)
        self.assertEqual((result["model"]["hash"], result["path"]), (expected["model"]["hash"], expected["path"]))
