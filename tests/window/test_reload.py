"""Reloading after a change to a model's directory, symlink or dependencies, and the protection of those files."""
import io
import shutil

from desktop import STEADY, Viewer, WindowTest
from PIL import Image
from product import TESTS, TRIPOD

MODEL = "mtllib model.mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
RED, GREEN, BLUE = range(3)


def make_material(channel: int) -> str:
    return "newmtl paint\nKd " + " ".join(str(int(index == channel)) for index in range(3)) + "\n"


def make_texture(channel: int) -> bytes:
    stream = io.BytesIO()
    Image.new("RGB", (2, 2), tuple(255 * (index == channel) for index in range(3))).save(stream, "PNG")
    return stream.getvalue()


def wait_for_color(viewer: Viewer, channel: int) -> None:
    def is_channel_dominant() -> bool:
        pixel = viewer.picture().getpixel((200, 150))
        return all(pixel[channel] > value + 60 for index, value in enumerate(pixel) if index != channel)
    viewer.wait_for(is_channel_dominant, f"channel {channel} to dominate")


class ReloadTest(WindowTest):
    def write_model(self, directory: str, channel: int) -> None:
        self.write(f"{directory}/model.mtl", make_material(channel))
        self.write(f"{directory}/model.obj", MODEL)

    def test_reload_survives_recreated_directory(self) -> None:
        self.write_model("build/models", RED)
        viewer = self.open("build/models/model.obj", *STEADY)
        for channel in GREEN, BLUE:
            shutil.rmtree(self.folder / "build")
            viewer.view()
            self.write_model("build/models", channel)
            wait_for_color(viewer, channel)
        viewer.quit()

    def test_reload_survives_recreated_working_directory(self) -> None:
        self.write_model("build", RED)
        launcher = self.write("launch", f"#!/bin/sh\ncd build && exec '{TRIPOD}' \"$@\"\n")
        launcher.chmod(0o755)
        viewer = self.launch("model.obj", "--size", "400x300", *STEADY, program=launcher)
        viewer.wait_for_title("model.obj")
        shutil.rmtree(self.folder / "build")
        self.write_model("build", GREEN)
        wait_for_color(viewer, GREEN)
        viewer.quit()

    def test_missing_texture_appears_in_another_case(self) -> None:
        self.write("maps/unrelated.txt", "")
        self.write("model.mtl", "newmtl paint\nmap_Kd Maps\\Wall.PNG\n")
        viewer = self.open(self.write("model.obj", MODEL), *STEADY)
        self.write("maps/wall.png", make_texture(GREEN))
        wait_for_color(viewer, GREEN)
        viewer.quit()

    def test_reload_follows_retargeted_symlink(self) -> None:
        self.write_model("first", RED)
        self.write_model("second", GREEN)
        link = self.folder / "latest"
        link.symlink_to("first")
        viewer = self.open("latest/model.obj", *STEADY)
        link.unlink()
        link.symlink_to("second")
        wait_for_color(viewer, GREEN)
        self.write_model("second", BLUE)
        wait_for_color(viewer, BLUE)
        viewer.quit()

    def test_materials_and_textures_are_watched(self) -> None:
        self.write_model(".", RED)
        viewer = self.open("model.obj", *STEADY)
        self.write("model.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd textures/paint.png\n")
        viewer.wait_for_message("paint.png")  # it is missing
        viewer.view()
        for channel in GREEN, BLUE:
            self.write("textures/paint.png", make_texture(channel))
            wait_for_color(viewer, channel)
        viewer.quit()

    def test_shaders_reload_from_recreated_directory(self) -> None:
        shaders = shutil.copytree(TESTS.parent / "shaders", self.folder / "shaders")
        viewer = self.open("--shaders", shaders, *STEADY)
        shutil.rmtree(shaders)
        viewer.view()
        shutil.copytree(TESTS.parent / "shaders", shaders)
        viewer.wait_for_message("Reloaded the shaders")
        viewer.quit()


class OutputProtectionTest(WindowTest):
    def test_output_may_not_be_a_dependency_of_the_model(self) -> None:
        self.write("model.obj", MODEL)
        for flag, content in ("--poses", "time,controller"), ("--record", "# Recorded by tripod"):
            with self.subTest(flag):
                material = self.write("model.mtl", content)  # it begins like an earlier output
                messages = self.tripod("model.obj", flag, "model.mtl", status=1).stderr
                self.assertIn(flag, messages)
                self.assertEqual(material.read_text(), content)

    def test_failed_load_keeps_earlier_outputs(self) -> None:
        self.launch("--script", self.write("short.txt", "0 end\n"), "--record", "run.txt").finish()
        outputs = {path: path.read_text() for path in (self.folder / "poses.csv", self.folder / "run.txt")}
        self.launch(self.write("invalid.obj", "f 1 2 3\n"), "--record", "run.txt").finish(1)
        self.assertEqual({path: path.read_text() for path in outputs}, outputs)

    def test_screenshot_skips_the_name_of_a_missing_texture(self) -> None:
        self.write("model.mtl", "newmtl paint\nmap_Kd model-001.png\n")
        viewer = self.open(self.write("model.obj", MODEL), *STEADY)
        viewer.xdotool("key F12")
        viewer.wait_for_message("Saved model-002.png")
        viewer.quit()
        self.assertFalse((self.folder / "model-001.png").exists())
