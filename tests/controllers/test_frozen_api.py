"""Compares the public headers and the library with release 1.0.0, whose copy in v1/ must never change."""
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from product import BUILD, SANITIZED, TESTS, ProductTest

CONTROLLERS = TESTS.parent / "controllers"
CURRENT_INCLUDE = CONTROLLERS / "include"
RELEASED_INCLUDE = TESTS / "controllers/v1"
HEADERS = ("controller.h", "framing.h", "helpers.h", "projection.h", "rig.h", "vector.h")

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[\w.]+|[-+*/&|<>=!]+|\S')
AGGREGATE = re.compile(r"((?:typedef )?(struct|enum) (?:\w+ )?){ (.*) } (.*)")


def preprocess_header(include_directory: Path, header: str) -> tuple[list[str], list[str]]:
    """Returns the directives and the tokens that including `header` gives, without those of system headers."""
    output = subprocess.run(["cc", "-std=c11", "-E", "-dD", "-I", include_directory, "-x", "c", "-"],
                            input=f"#include <tripod/{header}>", capture_output=True, text=True, check=True).stdout
    directives, tokens = [], []
    is_public = False
    for line in output.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            is_public = marker[1].startswith(str(include_directory))
        elif is_public and line.startswith("#"):
            directives.append(" ".join(TOKEN.findall(line)))
        elif is_public:
            tokens += TOKEN.findall(line)
    return directives, tokens


def parse_declarations(include_directory: Path, header: str) -> list[str]:
    """Returns each macro, type, prototype and inline function as its tokens, separated by spaces."""
    declarations, tokens = preprocess_header(include_directory, header)
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += (token == "{") - (token == "}")
        if depth == 0 and (token == ";" or (token == "}" and tokens[start] == "static")):
            declarations.append(" ".join(tokens[start:index + 1]))
            start = index + 1
    return declarations


def is_compatible(released: str, current: str) -> bool:
    """An enum, or a struct whose first field is `size`, may gain members at its end. Nothing else may change."""
    old, new = AGGREGATE.fullmatch(released), AGGREGATE.fullmatch(current)
    if not old or not new or (old[1], old[4]) != (new[1], new[4]):
        return released == current
    if old[2] == "enum":
        return (new[3] + " ,").startswith(old[3].removesuffix(" ,") + " ,")
    return new[3].startswith(old[3]) if "uint32_t size ;" in old[3] else old[3] == new[3]


def find_incompatibilities(include_directory: Path, header: str) -> list[str]:
    current = parse_declarations(include_directory, header)
    return [released for released in parse_declarations(RELEASED_INCLUDE, header)
            if not any(is_compatible(released, declaration) for declaration in current)]


def list_layout_expressions(declaration: str) -> list[str]:
    """Returns C expressions for an enum's values, or for a struct's alignment, field offsets and fixed size."""
    aggregate = AGGREGATE.fullmatch(declaration)
    if not aggregate:
        return []
    if aggregate[2] == "enum":
        return re.findall(r"TRIPOD_\w+", aggregate[3])
    name = aggregate[1].removeprefix("typedef ").strip()
    members = re.sub(r"\( \* (\w+) \) \([^)]*\)", r"\1", aggregate[3])  # a function pointer becomes its name
    fields = re.findall(r"(\w+) [,;]", members)
    size = [] if "size" in fields else [f"sizeof({name})"]
    return [*size, f"_Alignof({name})", *(f"offsetof({name}, {field})" for field in fields)]


@unittest.skipIf(SANITIZED, "it runs no sanitized code")
class FrozenApiTest(ProductTest):
    def edit_header(self, header: str, old: str, new: str) -> Path:
        include_directory = self.folder / "edited"
        shutil.copytree(RELEASED_INCLUDE, include_directory, dirs_exist_ok=True)
        path = include_directory / "tripod" / header
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new, 1))
        return include_directory

    def test_released_declarations_are_unchanged(self) -> None:
        for header in HEADERS:
            self.assertEqual(find_incompatibilities(CURRENT_INCLUDE, header), [], header)

    def test_comparison_rejects_each_kind_of_change(self) -> None:
        for header, old, new in (
                ("controller.h", "#define TRIPOD_ABI_VERSION 1", "#define TRIPOD_ABI_VERSION 2"),
                ("controller.h", "TRIPOD_ALT = 4", "TRIPOD_ALT = 40"),
                ("controller.h", "    double seconds;", "    int inserted;\n    double seconds;"),
                ("controller.h", "} tripod_hit;", "    int appended;\n} tripod_hit;"),
                ("controller.h", "extern const tripod_controller tripod_plugin;", ""),
                ("framing.h", "bool z_up;", "int z_up;"),
                ("helpers.h", "(3 - 2 * fraction)", "(3 - fraction)"),
                ("helpers.h", "#include <tripod/vector.h>", ""),
                ("projection.h", "double near_plane", "float near_plane"),
                ("rig.h", "    TRIPOD_AXIS_COUNT\n", "    TRIPOD_AXIS_ROLL,\n    TRIPOD_AXIS_COUNT\n"),
                ("rig.h", "uint32_t tripod_rig_count(const tripod_rig *rig);", ""),
                ("vector.h", "/ 180)", "/ 200)")):
            with self.subTest(old):
                self.assertNotEqual(find_incompatibilities(self.edit_header(header, old, new), header), [])

    def test_comparison_accepts_additions(self) -> None:
        for header, old, new in (
                ("controller.h", "} tripod_step;", "    int appended;\n} tripod_step;"),
                ("controller.h", "TRIPOD_ALT = 4", "TRIPOD_ALT = 4, TRIPOD_SUPER = 8"),
                ("rig.h", "} tripod_event_kind;", "    TRIPOD_EVENT_APPENDED,\n} tripod_event_kind;"),
                ("rig.h", "// ---- Controllers ----", "void tripod_rig_added(void); // a new comment")):
            with self.subTest(new):
                self.assertEqual(find_incompatibilities(self.edit_header(header, old, new), header), [])

    def test_compiled_layouts_and_enumerator_values_are_unchanged(self) -> None:
        expressions = sorted({expression for header in HEADERS
                              for declaration in parse_declarations(RELEASED_INCLUDE, header)
                              for expression in list_layout_expressions(declaration)})
        self.assertLessEqual({"TRIPOD_CLIP_OPENGL", "sizeof(struct tripod_event)",
                              "offsetof(struct tripod_host, cast_rays)"}, set(expressions))
        includes = "".join(f"#include <tripod/{header}>\n" for header in HEADERS)
        statements = "".join(f'printf("{expression} = %ld\\n", (long){expression});\n' for expression in expressions)
        self.write("layout.c", f"#include <stddef.h>\n#include <stdio.h>\n{includes}int main(void) {{{statements}}}")
        outputs = []
        for include_directory in (CURRENT_INCLUDE, RELEASED_INCLUDE):
            self.run_tool("cc", "-I", include_directory, "layout.c")
            outputs.append(self.run_tool("./a.out").splitlines())
        self.assertEqual(*outputs)

    def test_released_symbols_are_still_exported(self) -> None:
        exported = self.run_tool("nm", "--extern-only", "--defined-only", "-j", BUILD / "controllers/libtripod_rig.a")
        released = (RELEASED_INCLUDE / "symbols.txt").read_text().split()
        self.assertIn("tripod_rig_create", released)
        self.assertEqual(set(released) - set(exported.split()), set())

    def test_cpp_links_to_every_released_function(self) -> None:
        declarations = " ".join(" ".join(parse_declarations(RELEASED_INCLUDE, header)) for header in HEADERS)
        symbols = (RELEASED_INCLUDE / "symbols.txt").read_text().split()
        functions = [symbol for symbol in symbols if f"{symbol} (" in declarations]
        self.assertIn("tripod_pose_projection", functions)
        includes = "".join(f"#include <tripod/{header}>\n" for header in HEADERS)
        addresses = "".join(f"auto address_of_{function} = {function};\n" for function in functions)
        self.write("link.cpp", f"{includes}{addresses}int main() {{}}")
        self.run_tool("c++", "-I", CURRENT_INCLUDE, "link.cpp", BUILD / "controllers/libtripod_rig.a")

    def test_headers_example_and_template_are_strict_c11_and_cpp11(self) -> None:
        sources = [self.write(f"{header.stem}.c", f"#include <tripod/{header.relative_to(CURRENT_INCLUDE / 'tripod')}>")
                   for header in CURRENT_INCLUDE.rglob("*.h")]
        self.assertGreaterEqual(len(sources), len(HEADERS))
        sources += [*CONTROLLERS.glob("examples/*.c"), *CONTROLLERS.glob("plugins/template/*.c")]
        flags = ["-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-I", CURRENT_INCLUDE]
        self.run_tool("cc", *flags, "-std=c11", *sources, *CONTROLLERS.glob("plugins/*.c"))
        # C++ warns about the {0} that ends a table.
        self.run_tool("c++", *flags, "-std=c++11", "-Wno-missing-field-initializers", "-x", "c++", *sources)
