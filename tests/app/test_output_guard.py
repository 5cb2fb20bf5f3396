"""No command overwrites a file that it read, or one of its other outputs."""
import os
import shutil
import subprocess

from desktop import WindowTest
from PIL import Image
from product import TESTS, TRIPOD, ProductTest

TEXTURED_TRIANGLE = "mtllib model.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
SCRIPT = "0 size 64 48\n0 scroll 1\n0.05 end\n"


def read_files(test: ProductTest) -> dict[str, bytes]:
    return {str(path): path.read_bytes() for path in test.folder.rglob("*") if path.is_file()}


def run_rejected(test: ProductTest, *arguments: str) -> str:
    """Returns the message of a command that must fail and change no file."""
    files = read_files(test)
    message = test.tripod(*arguments, status=1).stderr
    test.assertEqual(read_files(test), files)
    return message


class RenderGuardTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("model.obj", TEXTURED_TRIANGLE)
        self.write("model.mtl", "newmtl paint\nmap_Kd model.png\n")
        Image.new("RGB", (2, 2), "red").save(self.folder / "model.png")

    def test_texture_is_not_overwritten(self) -> None:
        message = run_rejected(self, "render", "model.obj", "-o", "model.png")
        self.assertIn("-o model.png would overwrite", message)
        self.assertIn("a file that the model refers to", message)

    def test_links_to_inputs_are_not_overwritten(self) -> None:
        for name in ("model.obj", "model.mtl", "model.png"):
            for create_link in (os.link, os.symlink):
                with self.subTest(name=name, link=create_link.__name__):
                    output = self.folder / f"{name}-{create_link.__name__}.png"
                    create_link(self.folder / name, output)
                    self.assertIn(name, run_rejected(self, "render", "model.obj", "-o", str(output)))

    def test_shader_sources_are_not_overwritten(self) -> None:
        shutil.copytree(TESTS.parent / "shaders", self.folder / "glsl")
        (self.folder / "out.png").symlink_to("glsl/lighting.glsl")
        self.assertIn("lighting.glsl", run_rejected(self, "render", "--shaders=glsl", "--size=8x8", "-o", "out.png"))

    def test_earlier_image_is_replaced_and_streams_work(self) -> None:
        output = self.write("out.png", "earlier")
        self.tripod("render", "model.obj", "--size=8x8", "-o", output)
        self.assertTrue(output.read_bytes().startswith(b"\x89PNG"))
        self.tripod("render", "model.obj", "--size=8x8", "-o", "/dev/null")
        piped = subprocess.run([TRIPOD, "render", "model.obj", "--size=8x8", "-o", "/dev/stdout"], cwd=self.folder,
                               env=self.env, capture_output=True, check=True)
        self.assertEqual(piped.stdout, output.read_bytes())

    def test_replay_does_not_append_to_its_script(self) -> None:
        script = self.write("script.txt", SCRIPT)
        with script.open("a") as output:
            result = subprocess.run([TRIPOD, "replay", script], env=self.env, stdout=output, stderr=subprocess.PIPE)
        self.assertEqual((result.returncode, script.read_text()), (1, SCRIPT))
        self.assertIn(b"which is the script", result.stderr)


class WindowGuardTest(WindowTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("script.txt", SCRIPT)

    def test_running_script_is_not_overwritten(self) -> None:
        self.tripod("--script", "script.txt", "--record", "run.txt")
        os.link(self.folder / "run.txt", self.folder / "alias.txt")
        for flag in ("--record", "--poses"):
            for path in ("run.txt", "alias.txt"):
                message = run_rejected(self, "--script", "run.txt", flag, path)
                self.assertRegex(message, rf"{flag} {path} would overwrite run.txt, which is the script")

    def test_outputs_must_differ(self) -> None:
        (self.folder / "link").symlink_to("out")
        message = run_rejected(self, "--script", "script.txt", "--record", "out", "--poses", "link")
        self.assertIn("are the same file", message)

    def test_config_file_is_not_an_output_even_if_empty(self) -> None:
        config = self.write("config/tripod/config.ini", "")
        for flag in ("--record", "--poses"):
            self.assertIn("the config file", run_rejected(self, flag, str(config)))

    def test_unrelated_file_is_not_overwritten(self) -> None:
        self.write("notes.txt", "notes")
        for flag in ("--record", "--poses"):
            self.assertIn("notes.txt", run_rejected(self, "--script", "script.txt", flag, "notes.txt"))

    def test_earlier_recordings_move_to_numbered_backups(self) -> None:
        recordings = []
        for number in range(3):
            message = self.tripod("--script", "script.txt", "--record", "run.txt", f"--fov={30 + number}").stderr
            self.assertEqual(f"backup run.txt.{number}" in message, number > 0, message)
            recordings.append((self.folder / "run.txt").read_text())
        self.assertEqual(len(set(recordings)), 3)
        self.assertEqual([(self.folder / f"run.txt.{number}").read_text() for number in (1, 2)], recordings[:2])
