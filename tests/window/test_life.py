"""The window from start to end: errors, rest, resizing, and being stopped."""
import random
import shutil
import signal
from pathlib import Path

from desktop import INSTANT, Peer, WindowTest
from product import TRIPOD, ProductTest

BACKGROUND = (0x76, 0x76, 0x76)


class WithoutDisplayTest(ProductTest):
    def test_each_mistake_gets_one_message(self) -> None:
        model = self.write("model.obj", "v 0 0 0")
        for arguments, status, message in [
            ("--record model.obj", 1, "would overwrite model.obj"),
            ("", 1, "there is no display"),
            ("missing.obj", 1, "missing.obj: No such file"),
            ("--controller nope", 2, "unknown controller 'nope'"),
            ("--scale 0", 2, "--scale takes"),
            ("--record no/folder.txt", 1, "cannot record to no/folder.txt"),
            ("--record unused.txt --poses unused.csv", 1, "there is no display"),
            ("rendr -o cube.png", 2, "did you mean 'render'?"),
            ("rendr model.obj", 2, "did you mean 'render'?"),
        ]:
            with self.subTest(arguments):
                messages = self.tripod(*arguments.split(), status=status).stderr
                self.assertIn(message, messages)
                self.assertEqual(messages.count("\n"), 1)
        self.assertEqual(list(self.folder.iterdir()), [model])

    def test_help_lists_every_command(self) -> None:
        listed = self.tripod("--help").stdout.split("Commands")[1].split("\n\n")[0]
        commands = [line.split()[0] for line in listed.splitlines()[1:]]
        self.assertEqual(commands, "render replay info bench compare list new check".split())
        for command in commands:
            self.assertIn(f"Usage: tripod {command}", self.tripod(command, "--help").stdout)


class LifeTest(WindowTest):
    def test_no_driver_or_no_model_is_a_failure(self) -> None:
        self.assertIn("bad.obj", self.tripod(self.write("bad.obj", "f 1 2 3\n"), status=1).stderr)
        self.env["VK_ICD_FILENAMES"] = self.env["VK_DRIVER_FILES"] = str(self.folder / "none.json")
        self.assertIn("mesa-vulkan-drivers", self.tripod(status=1).stderr)

    def test_it_shows_the_cube_and_then_sleeps(self) -> None:
        viewer = self.open()
        viewer.xdotool("key F3 key h")
        viewer.drag((200, 150), (210, 150))
        viewer.wait_for(lambda: viewer.picture().getpixel((310, 252)) == BACKGROUND, "the overlay to go")
        viewer.wait_until_idle()
        red, green, blue = viewer.picture().getpixel((170, 170))
        self.assertTrue(red > green > blue)
        viewer.xdotool("key h")
        viewer.wait_for_panel(310, 252)
        viewer.quit()

    def test_a_signal_keeps_the_recording_and_leaves_no_helper(self) -> None:
        viewer = self.open("--record", "run.txt")
        viewer.wait_for(lambda: viewer.xdotool("key 4") or "arcball" in viewer.title(), "the plugins")
        viewer.drag((200, 150), (260, 150))
        viewer.view()
        helpers = viewer.helpers()
        viewer.process.terminate()
        viewer.finish(-signal.SIGTERM)
        self.assertEqual(self.tripod("replay", "run.txt").stdout, viewer.poses_path.read_text())
        self.assertTrue(helpers)
        self.assertFalse(any(helper.exists() for helper in helpers))

    def test_it_can_be_ended_in_the_middle_of_a_load(self) -> None:
        program = Path(shutil.copy(TRIPOD, self.folder))
        self.write("tripod-import", "#!/bin/sh\nexec sleep 300\n").chmod(0o755)  # an import that never ends
        model = self.write("slow.gltf", '{"asset": {"version": "2.0"}}')
        for interrupt in True, False:
            viewer = self.launch(model, "--size", "400x300", "--background", "767676", program=program)
            viewer.wait_for_title("Loading")
            viewer.wait_for_panel(200, 174)
            viewer.wait_for(viewer.helpers, "the importer")
            importer, = viewer.helpers()
            if interrupt:
                viewer.process.send_signal(signal.SIGINT)
                viewer.finish(-signal.SIGINT)
            else:
                viewer.quit()
            self.assertEqual(viewer.messages(), "")
            self.assertFalse(importer.exists())

    def test_it_survives_500_resizes_under_a_window_manager(self) -> None:
        self.start_window_manager()
        viewer = self.open(*INSTANT, "--eye", "0,0,5", "--record", "run.txt")
        viewer.xdotool("key F1 key F2 key F3")
        chance = random.Random(1)
        inputs = ["key space", "click 4", "key g", "key F1",
                  "mousedown 1 mousemove_relative 3 2 mouseup 1 mousemove --window @ 2 2"]
        with Peer(viewer) as peer:
            for step in range(500):
                written = viewer.poses_path.stat().st_size
                peer.resize(2 * chance.randrange(180) + 1 + step % 2, chance.randint(1, 280))  # never the last width
                viewer.wait_for(lambda: viewer.poses_path.stat().st_size > written, "a frame")
                if step % 10 == 0:
                    viewer.xdotool(chance.choice(inputs))
                if step % 100 == 50:
                    viewer.xdotool("windowminimize --sync @ windowsize @ 400 70 windowactivate --sync @")
        viewer.xdotool("windowsize @ 300 200 key 1 key f key h")
        viewer.wait_for(lambda: (shot := viewer.picture()).size == (300, 200) and
                        shot.getpixel((150, 100))[0] > shot.getpixel((150, 100))[2] + 50, "the cube")
        viewer.quit()
        self.assertEqual(self.tripod("replay", "run.txt").stdout, viewer.poses_path.read_text())
