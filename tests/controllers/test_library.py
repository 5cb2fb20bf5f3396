"""The camera library alone: its build, its install, its packages and its headers."""
import re
import shlex
import shutil
import unittest
from pathlib import Path

from product import SANITIZED, TESTS, ProductTest

SOURCE = TESTS.parent / "controllers"


def declarations(header: Path) -> dict[str, list[str]]:
    """The fields of each struct by its name, and the members of each enum by the first of them."""
    code = re.sub(r"//.*", "", header.read_text())
    found = {}
    for kind, name, body in re.findall(r"(struct|enum) (\w*) ?{([^}]*)}", code):
        members = [" ".join(member.split()) for member in body.split(";" if kind == "struct" else ",")]
        found[name or members[0]] = [member for member in members if member]
    return found


class FrozenTest(unittest.TestCase):
    def test_version_1_has_only_grown_at_the_ends_that_may_grow(self) -> None:
        first = declarations(TESTS / "controllers/v1/tripod/controller.h")
        now = declarations(SOURCE / "include/tripod/controller.h")
        self.assertIn("double seconds", first["tripod_step"])
        for name, members in first.items():
            may_grow = "uint32_t size" in members or name.startswith("TRIPOD_")
            self.assertEqual(now[name][:len(members)] if may_grow else now[name], members, name)


@unittest.skipIf(SANITIZED, "it makes a build of its own, which the sanitizers have no part in")
class LibraryTest(ProductTest):
    def build(self, source: str, *options: str) -> None:
        self.run_tool("cmake", "-S", source, "-B", f"{source}/build", "-G", "Ninja", *options)
        self.run_tool("cmake", "--build", f"{source}/build")

    def test_a_program_builds_against_a_moved_install(self) -> None:
        shutil.copytree(SOURCE, self.folder / "library")
        self.build("library", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib")
        self.run_tool("cmake", "--install", "library/build", "--prefix", self.folder / "first")
        shutil.rmtree(self.folder / "library")
        prefix = (self.folder / "first").rename(self.folder / "second")

        exported = self.run_tool("nm", "--extern-only", "--defined-only", "-j", prefix / "lib/libtripod_rig.a").split()
        self.assertIn("tripod_rig_create", exported)
        self.assertEqual([name for name in exported if not name.startswith("tripod_")], [])

        self.write("user/embed.c", (SOURCE / "examples/embed.c").read_text())
        self.write("user/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.16)
            project(embed C)
            find_package(tripod 1 REQUIRED)
            add_executable(embed embed.c)
            target_link_libraries(embed tripod::rig)""")
        self.build("user", f"-DCMAKE_PREFIX_PATH={prefix}")
        output = self.run_tool("user/build/embed")
        matrices = {name: [float(value) for value in values] for name, *values in map(str.split, output.splitlines())}
        self.assertEqual(matrices["view"], [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, -5, 1])
        self.assertEqual(matrices["vulkan"], [1.2071, 0, 0, 0, 0, -2.4142, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0])
        self.assertEqual(matrices["opengl"], [1.2071, 0, 0, 0, 0, 2.4142, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0])

        self.env["PKG_CONFIG_PATH"] = str(prefix / "lib/pkgconfig")
        self.run_tool("cc", "user/embed.c", *shlex.split(self.run_tool("pkg-config", "--cflags", "--libs", "tripod")))
        self.assertEqual(self.run_tool("./a.out"), output)

    def test_each_header_compiles_alone_as_c_and_as_cpp(self) -> None:
        headers = sorted((SOURCE / "include/tripod").iterdir())
        self.assertIn("controller.h", [header.name for header in headers])
        for language, standard in (("c", "c11"), ("c++", "c++11")):
            self.run_tool("cc", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-std={standard}",
                          "-I", SOURCE / "include", "-x", language, *headers)
