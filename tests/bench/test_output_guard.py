"""No report of bench or compare may overwrite an input or another report."""
import io
import os
import shutil

from PIL import Image
from product import BUILD, TESTS, ProductTest
from reports import QUICK

REPORT_FLAGS = ("--json", "--csv", "--trace", "--html")
# Measuring would exceed the test's timeout, so a command that returns has failed before it.
LONG_BENCH = ("bench", *QUICK, "--warmup=3600")
MODEL = "mtllib {}\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


class OutputGuardTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        png = io.BytesIO()
        Image.new("RGB", (2, 2)).save(png, "PNG")
        for side in "ab":
            self.write(f"{side}.obj", MODEL.format(f"{side}.mtl"))
            self.write(f"{side}.mtl", f"newmtl paint\nmap_Kd {side}.png\n")
            self.write(f"{side}.png", png.getvalue())
            self.write(f"{side}.txt", "0.1 end\n")

    def assert_rejected(self, protected_name: str, *arguments: str, status: int) -> None:
        content = (self.folder / protected_name).read_bytes()
        self.assertIn("would overwrite", self.tripod(*arguments, status=status).stderr)
        self.assertEqual((self.folder / protected_name).read_bytes(), content)

    def test_inputs_of_both_sides_are_protected(self) -> None:
        arguments = (*LONG_BENCH, "a.obj", "--script=a.txt", "--vs=b.obj --script b.txt")
        for extension, status in (("obj", 2), ("txt", 2), ("mtl", 1), ("png", 1)):
            for side, flag in zip("abab", REPORT_FLAGS):
                with self.subTest(f"{flag} {side}.{extension}"):
                    self.assert_rejected(f"{side}.{extension}", *arguments, flag, f"{side}.{extension}", status=status)

    def test_links_to_inputs_are_protected(self) -> None:
        os.link(self.folder / "a.obj", self.folder / "hard.json")
        os.symlink("a.mtl", self.folder / "symbolic.json")
        self.assert_rejected("a.obj", *LONG_BENCH, "a.obj", "--json=hard.json", status=2)
        self.assert_rejected("a.mtl", *LONG_BENCH, "a.obj", "--json=symbolic.json", status=1)

    def test_plugin_source_is_protected(self) -> None:
        self.tripod("new", "custom")
        [source] = (str(path.relative_to(self.folder)) for path in self.folder.glob("**/custom.c"))
        self.assert_rejected(source, *LONG_BENCH, "--plugin", source, "--json", source, status=2)
        self.assert_rejected(source, *LONG_BENCH, f"--vs=--plugin {source}", "--html", source, status=2)

    def test_discovered_plugin_is_protected(self) -> None:
        plugin = self.write("plugins/hitch.so", (BUILD / "tests/bench/hitch.so").read_bytes())
        self.env["TRIPOD_PLUGIN_PATH"] = str(plugin.parent)
        self.assert_rejected("plugins/hitch.so", *LONG_BENCH, "--controller=all", f"--json={plugin}", status=2)

    def test_shader_sources_are_protected(self) -> None:
        shutil.copytree(TESTS.parent / "shaders", self.folder / "shaders")
        for flag in ("--shaders=shaders", "--vs=--shaders shaders"):
            self.assert_rejected("shaders/shared.h", *LONG_BENCH, flag, "--csv=shaders/shared.h", status=1)

    def test_reports_cannot_share_a_file(self) -> None:
        os.symlink("report", self.folder / "dangling")
        self.assertIn("the same file", self.tripod(*LONG_BENCH, "--csv=report", "--trace=dangling", status=2).stderr)
        self.assertIn("standard output", self.tripod(*LONG_BENCH, "--csv=-", "--json=/dev/stdout", status=2).stderr)
        self.assertFalse((self.folder / "report").exists())

    def test_compared_results_are_protected(self) -> None:
        for name in ("old.json", "new.json"):
            shutil.copy(TESTS / "released/bench/cube-versus.json", self.folder / name)
        os.link(self.folder / "new.json", self.folder / "page.html")
        self.assert_rejected("old.json", "compare", "old.json", "--html=./old.json", status=2)
        self.assert_rejected("new.json", "compare", "old.json", "new.json", "--html=page.html", status=2)
