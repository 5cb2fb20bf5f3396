"""Crash locations, interrupted compiles, and the protection of a plugin's files, through the commands."""
import os
import shutil
import signal
import subprocess

from product import BUILD, TRIPOD, ProductTest

SOURCE_TEMPLATE = """\
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <tripod/helpers.h>
#include "fault.h"
static void *volatile null_pointer;
static volatile int zero;
static uint32_t run_step(void *state, tripod_step *step) {
    if (step->kind == TRIPOD_STEP_WHEEL) {
        STATEMENT;
    }
    return 0;
}
const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION, .size = sizeof(tripod_controller), .name = "mine", .step = run_step};
"""
STATEMENT_LINE = 10
HEADER = """\
// Faults outside the plugin's main file.
static inline void write_to(void *pointer) { *(volatile int *)pointer = 1; }
static int recurse(volatile int *parent) { volatile int local[64] = {*parent}; return recurse(local) + local[1]; }
"""


class PluginFaultTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("fault.h", HEADER)
        self.write("script", "0 scroll 1\n0.1 end\n")

    def write_plugin(self, statement: str) -> None:
        self.write("mine.c", SOURCE_TEMPLATE.replace("STATEMENT", statement))

    def run_failing_replay(self, plugin: str, *flags: str) -> str:
        return self.tripod("replay", "script", "--plugin", plugin, "--controller", "mine", *flags, status=1).stderr

    def test_crash_message_gives_source_location(self) -> None:
        in_source = f"mine.c:{STATEMENT_LINE}"
        for statement, cause, location in (
                ("*(volatile int *)null_pointer = 1", "Segmentation fault", in_source),
                ("zero = (int)strlen(null_pointer)", "Segmentation fault", in_source),
                ("tripod_pose_dolly(null_pointer, 1)", "Segmentation fault", in_source),
                ("assert(zero)", "Aborted", in_source),
                ("write_to(null_pointer)", "Segmentation fault", "fault.h:2"),
                ("zero = recurse(&zero)", "Segmentation fault", "fault.h:3")):
            with self.subTest(statement):
                self.write_plugin(statement)
                self.assertIn(f"crashed ({cause}) at {location}\n", self.run_failing_replay("mine.c"))

    def test_crash_location_needs_debug_information_and_addr2line(self) -> None:
        self.write_plugin("*(volatile int *)null_pointer = 1")
        for library, debug_flag in (("debug.so", "-g"), ("stripped.so", "-s")):
            self.run_tool("cc", "-shared", "-fPIC", debug_flag, "-I", BUILD / "include", "mine.c", "-o", library)
        self.assertIn(f" at mine.c:{STATEMENT_LINE}\n", self.run_failing_replay("debug.so"))
        self.assertIn("crashed (Segmentation fault)\n", self.run_failing_replay("stripped.so"))
        self.env["PATH"] = str(self.folder)
        self.assertIn("crashed (Segmentation fault)\n", self.run_failing_replay("debug.so"))

    def test_signal_during_compile_leaves_no_temporary_directory(self) -> None:
        temporary_root = self.folder / "tmp"
        temporary_root.mkdir()
        os.mkfifo(self.folder / "started")
        self.write_plugin("")
        self.env.update(CC="sh -c 'sleep 200 >started; true'", TMPDIR=str(temporary_root))
        for signal_number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            for arguments in (["check", "mine.c"], ["replay", "script", "--plugin", "mine.c"]):
                with self.subTest(signal=signal_number, command=arguments[0]), subprocess.Popen(
                        ["env", "--default-signal", TRIPOD, *arguments], cwd=self.folder, env=self.env) as process:
                    with open(self.folder / "started") as fifo:  # opens when the compiler runs
                        self.assertEqual(len(list(temporary_root.iterdir())), 1)
                        process.send_signal(signal_number)
                        self.assertEqual(process.wait(timeout=60), -signal_number)
                        self.assertEqual(list(temporary_root.iterdir()), [])
                        self.assertEqual(fifo.read(), "")  # returns when the compiler's child has exited

    def test_output_cannot_replace_plugin_source_header_or_library(self) -> None:
        self.write_plugin("")
        shutil.copy(BUILD / "tests/controllers/probe1.so", self.folder / "probe.so")
        for plugin, name in (("mine.c", "mine.c"), ("mine.c", "fault.h"), ("probe.so", "probe.so")):
            with self.subTest(name):
                contents = (self.folder / name).read_bytes()
                (self.folder / f"{name}.png").symlink_to(name)
                result = subprocess.run([TRIPOD, "render", "--plugin", plugin, "-o", f"{name}.png"], cwd=self.folder,
                                        env=self.env, capture_output=True, text=True, timeout=120)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn("a plugin", result.stderr)
                self.assertEqual((self.folder / name).read_bytes(), contents)
