"""The files that the window opens, watches and writes."""
import shutil

from desktop import INSTANT, STEADY, WindowTest, same_picture, wheel_plugin
from PIL import Image
from product import TESTS

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
SQUARE = TRIANGLE + "v 1 1 0\nf 2 4 3\n"
BROKEN = TRIANGLE + "f 1 2 9\n"


class FilesTest(WindowTest):
    def test_models_are_stepped_through_reloaded_and_dropped(self) -> None:
        paths = [self.write(name, text) for name, text in
                 (("bad.obj", BROKEN), ("one.obj", TRIANGLE), ("two.obj", SQUARE + "v 5 5 5\nf 1 2 5\n"))]
        viewer = self.open(*paths, *INSTANT, *STEADY)
        self.assertEqual(viewer.title(), "one.obj (2/3) - orbit - tripod")
        self.assertIn("bad.obj", viewer.messages())

        def middle() -> Image.Image:
            return viewer.picture().crop((100, 130, 300, 230))
        fitted = middle()
        viewer.xdotool("key z")
        view = viewer.view()
        viewer.wait_for(lambda: not same_picture(middle(), fitted), "the new view")
        triangle = middle()
        self.write("new", SQUARE).replace(paths[1])
        viewer.wait_for(lambda: not same_picture(middle(), triangle), "the reload")
        self.assertEqual(viewer.view(), view)
        square = middle()
        paths[1].write_text(BROKEN)
        viewer.wait_for_message("one.obj")
        self.assertTrue(same_picture(middle(), square))

        viewer.xdotool("key Next")
        viewer.wait_for_title("two.obj (3/3)")
        self.assertNotEqual(viewer.view(), view)
        viewer.xdotool("key Next")
        viewer.wait_for_message("bad.obj", 2)
        self.assertIn("two.obj", viewer.title())
        viewer.drop(paths[0])
        viewer.wait_for_message("bad.obj", 3)
        viewer.wait_for_title("two.obj - orbit")
        viewer.drop(self.write("b.mtl", "newmtl b\n"), self.write("a\x1b b.obj", TRIANGLE), paths[2])
        viewer.wait_for_title(" b.obj (2/3)")
        self.assertNotIn("\x1b", viewer.title())
        self.write("data", "a file, where the bookmarks' folder should go")
        viewer.xdotool("key b")
        viewer.wait_for_message("the bookmarks were not saved")
        viewer.quit()

    def test_a_model_that_the_flags_give_no_view_of_leaves_the_last_on_show(self) -> None:
        paths = self.write("aside.obj", TRIANGLE.replace("v 1", "v 4")), self.write("around.obj", SQUARE)
        viewer = self.open(*paths, "--eye", "0.5,0.5,0", "--record", "run.txt", *STEADY)
        viewer.xdotool("key Next")
        viewer.wait_for_message("around.obj: the eye is at the target")
        viewer.quit()
        self.assertNotIn("open", (self.folder / "run.txt").read_text().split())

    def test_bookmarks_last_and_screenshots_match_the_copied_view(self) -> None:
        viewer = self.open(*INSTANT, "--controller", "focus")
        viewer.drag((100, 100), (140, 180))
        viewer.drag((100, 100), (140, 100))
        viewer.xdotool("key o key b")
        marked = viewer.view()
        viewer.xdotool("key ctrl+q")
        viewer.finish()

        earlier = self.write("cube-001.png", "precious")
        viewer = self.open(*INSTANT, "--controller", "focus")
        viewer.xdotool("key bracketright")
        viewer.wait_for(lambda: viewer.view() == marked, "the bookmark")
        viewer.xdotool("key F12")
        viewer.wait_for_message("Saved cube-002.png")
        viewer.quit()
        self.assertEqual(earlier.read_text(), "precious")
        self.assertIn("--roll", marked)
        self.tripod("render", "--size", "400x300", *marked.split(), "-o", "again.png")
        with Image.open(self.folder / "cube-002.png") as shot, Image.open(self.folder / "again.png") as again:
            self.assertLess(sum(a != b for a, b in zip(shot.getdata(), again.getdata())), 50)

    def test_shaders_reload_on_save_and_a_broken_edit_keeps_the_picture(self) -> None:
        shaders = shutil.copytree(TESTS.parent / "shaders", self.folder / "shaders")
        viewer = self.open("--shaders", shaders, *STEADY)

        def cube() -> Image.Image:
            return viewer.picture().crop((150, 130, 250, 220))
        before = cube()
        originals = {path: path.read_text() for path in shaders.glob("*.frag")}
        next(iter(originals)).write_text("#version 450\nvoid main() { nonsense; }\n")
        viewer.wait_for_message("nonsense")
        self.assertTrue(same_picture(cube(), before))
        for path, text in originals.items():
            path.write_text(text.replace("void main() {", "void main() { if (gl_FragCoord.x > 0.0) discard;"))
        viewer.wait_for_message("Reloaded the shaders")
        viewer.wait_for(lambda: not same_picture(cube(), before), "the new shaders to show")
        viewer.quit()

    def test_a_plugin_is_live_on_save_and_its_crash_is_survived(self) -> None:
        source = self.write("mine.c", wheel_plugin("step->pose.fov = 20"))
        viewer = self.open("--plugin", source, "--controller", "mine", *INSTANT)
        viewer.xdotool("click 4")
        view = viewer.view()
        self.assertIn("--fov 20", view)
        source.write_text(wheel_plugin("abort()"))
        viewer.wait_for_message("reloaded mine")
        viewer.xdotool("click 4")
        viewer.wait_for_title("orbit")
        self.assertEqual(viewer.view(), view)
        self.assertEqual(sum("mine" in line for line in viewer.messages().splitlines()), 2)
        viewer.quit()

    def test_a_replay_makes_the_same_calls_through_reloads_of_a_plugin_and_a_model(self) -> None:
        code = wheel_plugin("step->pose.fov = 20 + *adoptions")
        used, unused = self.write("mine.c", code), self.write("unused.c", code.replace("mine", "unused"))
        model = self.write("model.obj", TRIANGLE)
        viewer = self.open(model, self.write("next.obj", SQUARE), "--plugin", used, "--plugin", unused,
                           "--controller", "mine", "--record", "run.txt", *INSTANT, *STEADY)
        for source in used, unused:
            source.write_text(source.read_text())
        viewer.wait_for_message("reloaded", 2)
        viewer.xdotool("key Next")
        viewer.wait_for_title("next.obj")
        viewer.xdotool("click 4")
        viewer.wait_for(lambda: viewer.poses()[-1]["fov"] != "45", "the wheel")
        viewer.quit()
        recording = (self.folder / "run.txt").read_text()
        self.assertEqual([line.split()[1:] for line in recording.splitlines() if "reload" in line], [["reload", "mine"]])
        replayed = self.tripod("replay", "run.txt", model, "--plugin", used).stdout
        self.assertEqual(replayed, viewer.poses_path.read_text())

    def test_a_script_drives_the_window_and_can_be_recorded(self) -> None:
        self.write("config/tripod/config.ini", "[keys]\nmove-forward = none\n")
        self.write("walk.txt", "0 size 200 300\n0 switch fps\n0 press w\n0.05 press f12\n0.1 end\n")
        viewer = self.launch("--script", "walk.txt", "--record", "run.txt")
        viewer.finish()
        for script in "walk.txt", "run.txt":
            self.assertEqual(self.tripod("replay", script).stdout, viewer.poses_path.read_text())
        with Image.open(self.folder / "cube-001.png") as shot:
            self.assertEqual(shot.size, (200, 300))
