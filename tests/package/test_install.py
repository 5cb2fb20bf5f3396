"""What people get from `cmake --install` and from the Debian package."""
import gzip
import json
import re
import shutil
import unittest
from pathlib import Path

from PIL import Image

from product import BUILD, SANITIZED, TESTS, ProductTest

COMMANDS = ["bench", "check", "compare", "info", "list", "new", "render", "replay"]
CONTENTS = [
    "bin/tripod", "lib*/tripod/tripod", "lib*/tripod/tripod-import", "lib*/tripod/tripod-plugin-host",
    "lib*/tripod/plugins/walk.so", "lib*/tripod/template/camera.c", "lib*/tripod/include/tripod/controller.h",
    "include/tripod/controller.h", "lib*/libtripod_rig.a", "lib*/cmake/tripod/tripod-config.cmake",
    "lib*/pkgconfig/tripod.pc", "share/tripod/shaders/surface.frag", "share/man/man1/tripod.1.gz",
    "share/bash-completion/completions/tripod", "share/applications/tripod.desktop",
    "share/icons/hicolor/scalable/apps/tripod.svg", "share/mime/packages/tripod.xml", "share/doc/tripod/copyright",
]

# Prints what Tab offers at the end of the words given as arguments.
COMPLETE = """
    source /usr/share/bash-completion/bash_completion
    source "$1" && shift
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
    COMP_LINE=${COMP_LINE// = /=}
    COMP_POINT=${#COMP_LINE}
    compopt() { :; }
    _tripod
    printf '%s\\n' "${COMPREPLY[@]}"
"""


@unittest.skipIf(SANITIZED, "only an optimised build is installed")
class InstallTest(ProductTest):
    def assert_complete(self, prefix: Path) -> None:
        for pattern in CONTENTS:
            found = [*prefix.glob(pattern), *prefix.glob(pattern.replace("lib*", "lib/*"))]
            self.assertTrue(any(path.is_file() for path in found), f"{pattern} is missing")
        for path in prefix.rglob("*"):
            self.assertTrue(path.resolve(strict=True).is_relative_to(prefix.resolve()), f"{path} leads outside")

    def assert_renders(self, prefix: Path) -> None:
        """Draws through the import helper, with the installed shaders and under a shipped plugin."""
        self.run_tool("tripod", "render", TESTS / "formats/files/draco.gltf", "-o", "out.png", "--size=64x64",
                      "--background=none", "--controller=map", "--shaders", prefix / "share/tripod/shaders")
        with Image.open(self.folder / "out.png") as image:
            self.assertEqual(image.getchannel("A").getextrema(), (0, 255))

    def assert_builds_plugins(self, prefix: Path) -> None:
        self.run_tool("tripod", "new", "mine")
        self.assertIn(str(prefix.resolve() / "include"), (self.folder / "mine/CMakeLists.txt").read_text())
        self.run_tool("cmake", "-S", "mine", "-B", "mine/build")
        self.run_tool("cmake", "--build", "mine/build")
        for plugin in ("mine/build/mine.so", "mine/mine.c"):
            listing = json.loads(self.run_tool("tripod", "list", "--json", "--plugin", plugin))
            self.assertCountEqual([controller["name"] for controller in listing["controllers"]],
                                  ["orbit", "fps", "focus", "arcball", "map", "path", "walk", "mine"])

    def assert_man_pages_have_every_flag(self, prefix: Path) -> None:
        for command in (["tripod"], *(["tripod", name] for name in COMMANDS)):
            name = "-".join(command)
            page = gzip.decompress((prefix / f"share/man/man1/{name}.1.gz").read_bytes()).decode().replace("\\-", "-")
            self.assertIn(f".SH NAME\n{name} - ", page)
            for flag in re.findall(r"--[a-z-]+", self.run_tool(*command, "--usage")):
                self.assertIn(flag, page)

    def assert_completes(self, prefix: Path) -> None:
        script = prefix / "share/bash-completion/completions/tripod"
        self.write("teapot.obj", "")
        for words, expected in (
            (["re"], ["render", "replay"]),
            (["info", "tea"], ["teapot.obj"]),
            (["--rec"], ["--record="]),
            (["compare", "--f"], ["--force"]),
            (["render", "--up", ""], ["y", "z"]),
            (["render", "--style", "=", "w"], ["wireframe"]),
            (["bench", "--present-mode", ""], ["fifo", "mailbox", "immediate"]),
            (["replay", "--plugin", "tea"], ["teapot.obj"]),
            (["--controller", "w"], ["walk"]),
            (["--set", "fps.bo"], ["fps.boost="]),
            (["--set", "fps.boost="], []),
        ):
            offered = self.run_tool("bash", "-c", COMPLETE, "bash", script, "tripod", *words)
            self.assertCountEqual(offered.split(), expected, words)

    def test_an_install_works_after_it_is_moved(self) -> None:
        # Naming the one component keeps the build's install_manifest.txt, which may list a real install.
        self.run_tool("cmake", "--install", BUILD, "--component", "Unspecified", "--prefix", "first place")
        prefix = (self.folder / "first place").rename(self.folder / "second place")
        self.env["PATH"] = f"{prefix}/bin:{self.env['PATH']}"
        self.assert_complete(prefix)
        self.assert_renders(prefix)
        self.assert_builds_plugins(prefix)
        self.assert_man_pages_have_every_flag(prefix)
        self.assert_completes(prefix)

    @unittest.skipUnless(shutil.which("dpkg"), "this system does not use Debian packages")
    def test_the_debian_package_is_complete_and_names_what_it_needs(self) -> None:
        self.run_tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder,
                      "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
        [package] = self.folder.glob("tripod_*.deb")
        self.run_tool("dpkg-deb", "--extract", package, "root")
        self.assert_complete(self.folder / "root/usr")
        self.assertIn("SIL Open Font License", (self.folder / "root/usr/share/doc/tripod/copyright").read_text())

        depends = self.run_tool("dpkg-deb", "--field", package, "Depends")
        for linked in ("libassimp", "libglfw3", "libglib2.0", "libjansson", "libmeshoptimizer"):
            self.assertIn(linked, depends)
        for loaded in ("libvulkan1", "mesa-vulkan-drivers | vulkan-icd", "libxi6"):
            self.assertIn(loaded, depends)
        self.assertNotIn("-dev", depends)
        self.assertIn("c-compiler", self.run_tool("dpkg-deb", "--field", package, "Recommends"))
