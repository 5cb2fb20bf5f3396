"""--shaders: the interface version of a copy, and the protection of its files."""
import re
import shutil

from product import TESTS, ProductTest


class ShaderDirectoryTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.shaders = shutil.copytree(TESTS.parent / "shaders", self.folder / "glsl")

    def render(self, output: str, status: int) -> str:
        return self.tripod("render", "--shaders", "glsl", "--size=16x16", "-o", output, status=status).stderr

    def test_copy_with_another_interface_version_is_rejected(self) -> None:
        header = self.shaders / "shared.h"
        source = header.read_text()
        # Release 1.0.0's copy has no definition.
        for definition, version in (("", 1), ("#define SHADER_INTERFACE_VERSION 999", 999)):
            header.write_text(re.sub(r"#define SHADER_INTERFACE_VERSION \d+", definition, source))
            self.assertIn(f"glsl/shared.h has shader interface version {version},", self.render("out.png", 1))
            self.assertFalse((self.folder / "out.png").exists())
        header.write_text(source)
        self.render("out.png", 0)

    def test_output_cannot_replace_a_source_or_an_include(self) -> None:
        for name in ("surface.frag", "lighting.glsl", "shared.h"):
            source = (self.shaders / name).read_bytes()
            link = self.folder / f"{name}.png"
            link.symlink_to(self.shaders / name)
            self.assertIn("shader", self.render(link.name, 1))
            self.assertEqual((self.shaders / name).read_bytes(), source)
