"""tripod new and tripod check, and plugins as the other commands meet them."""
import json
import os
import select
import shutil
import subprocess
from pathlib import Path

from product import BUILD, TRIPOD, ProductTest

BUILT = BUILD / "tests/controllers"
PROBE = BUILT / "probe1.so"


class NewTest(ProductTest):
    def test_it_builds_and_passes_the_checks(self) -> None:
        self.tripod("new", "test")  # a name that CMake reserves for a target
        for step in (["-S", "test", "-B", "test/build"], ["--build", "test/build"]):
            subprocess.run(["cmake", *step], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        self.tripod("check", "test/build/test.so")
        script = self.write("script", "0 scroll 1\n0.1 end\n")
        replay = self.tripod("replay", script, "--plugin", "test/build/test.so", "--controller", "test")
        self.assertIn(",test,", replay.stdout)

    def test_it_never_overwrites_and_refuses_bad_names(self) -> None:
        mine = self.write("mine/mine.c", "mine")
        self.assertIn("already exists", self.tripod("new", "mine", status=1).stderr)
        self.assertEqual(mine.read_text(), "mine")
        for name in ("orbit", "two words", 'quote"', "", "x" * 64):
            self.tripod("new", name, status=2)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["mine"])


class CheckTest(ProductTest):
    def failures(self, subject: str | Path) -> dict[str, str]:
        lines = self.tripod("check", subject, status=1).stdout.splitlines()
        return {line.split()[1]: line for line in lines if line.startswith("FAIL")}

    def test_all_that_ships_passes(self) -> None:
        for name in ("orbit", "fps", "focus", "arcball", "map", "path", "walk"):
            self.assertEqual(self.tripod("check", name).stdout.count("ok "), 7)

    def test_each_fault_fails_its_own_check(self) -> None:
        for fault, check, explanation in (
                ("descriptor", "abi", "starts at 11"), ("crash-on-load", "abi", "while loading"),
                ("jump", "adopt", "TRIPOD_STEP_ADOPT"), ("snap", "adopt", "a rolled view"),
                ("random", "deterministic", "differ"), ("per-frame", "frame-rate", "step->seconds"),
                ("restless", "rest", "TRIPOD_MOVING"), ("slow", "speed", "the wheel")):
            with self.subTest(fault):
                self.env["PROBE_FAULT"] = fault
                failures = self.failures(PROBE)
                self.assertEqual(list(failures), [check])
                self.assertIn(explanation, failures[check])
        self.env["PROBE_FAULT"] = "extreme"
        self.assertIn("NaN", self.failures(PROBE)["finite"])

    def test_a_crawling_plugin_is_not_put_through_the_rest(self) -> None:
        self.env["PROBE_FAULT"] = "crawl"
        lines = self.tripod("check", PROBE, status=1).stdout.splitlines()
        self.assertEqual([line.split()[:2] for line in lines], [["ok", "abi"], ["FAIL", "speed"]])

    def edited_template(self, name: str, old: str, new: str) -> Path:
        source = (BUILD / "template/camera.c").read_text()
        self.assertIn(old, source)
        return self.write(name, source.replace(old, new))

    def test_ordinary_slips_are_caught(self) -> None:
        for old, new, check, explanation in (
                ('"r"}', '"spacebar"}', "abi", "spacebar"), ('"r"}', '"f"}', "abi", "is taken"),
                ("return camera->spinning ? TRIPOD_MOVING : 0;", "", "abi", "return-type"),
                (".state_size = sizeof(Camera),", "", "finite", "failed")):
            with self.subTest(new or old):
                self.assertIn(explanation, self.failures(self.edited_template("slip.c", old, new))[check])

    def test_a_plugin_may_be_in_cpp(self) -> None:
        self.tripod("check", self.edited_template("mine.cpp", "(Camera *)state", "static_cast<Camera *>(state)"))

    def test_what_is_no_plugin_is_explained(self) -> None:
        for subject, explanation in (
                (BUILT / "future.so", "ABI version 2"), ("missing.so", "No such file"), (self.folder, "not a file"),
                (self.write("text.so", "hello"), "not a shared library"),
                (self.write("empty.c", "int nothing;"), "must define"),
                (self.write("$(broken); x.c", "int x = ;"), "x.c:1:9: error")):
            self.assertIn(explanation, self.failures(subject)["abi"])
        self.env["CC"] = "no-such-compiler -O1"
        self.assertIn("name one in CC", self.failures("empty.c")["abi"])
        self.assertIn("orbit, fps, focus", self.tripod("check", "orbot", status=2).stderr)


class LoadingTest(ProductTest):
    def replay_arguments(self) -> list[str | Path]:
        script = self.write("script", "0.05 scroll 1\n0.2 end\n")
        return ["replay", script, "--plugin", PROBE, "--controller", "probe"]

    def test_plugins_are_found_in_their_folders_and_never_in_the_current_one(self) -> None:
        for folder, name in (("data/tripod/plugins", "first.so"), ("path", "probe1.so"), ("path", "probe2.so"),
                             ("path", "future.so"), (".", "my-camera.so")):
            (self.folder / folder).mkdir(parents=True, exist_ok=True)
            shutil.copy(BUILT / name, self.folder / folder)
        self.env["TRIPOD_PLUGIN_PATH"] = f":{self.folder}/path::{self.folder}/missing:{self.folder}/path"
        self.env["VK_ICD_FILENAMES"] = str(self.folder / "no-driver")  # listing controllers needs none
        result = self.tripod("list", "--json")
        self.assertEqual([controller["name"] for controller in json.loads(result.stdout)["controllers"]],
                         ["orbit", "fps", "focus", "arcball", "map", "path", "walk", "first", "probe"])
        self.assertRegex(result.stderr, "probe2.so: its name 'probe' clashes with that of .*probe1.so")
        self.assertEqual(result.stderr.count("ABI version 2"), 1)

    def test_a_fault_ends_a_replay(self) -> None:
        for fault in ("crash", "exit", "nan"):
            self.env["PROBE_FAULT"] = fault
            self.assertIn("'probe' failed", self.tripod(*self.replay_arguments(), status=1).stderr)

    def test_printing_and_isolation_leave_a_replay_as_it_is(self) -> None:
        quiet = self.tripod(*self.replay_arguments()).stdout
        self.env["PROBE_FAULT"] = "print"
        for flags in ([], ["--in-process"]):
            result = self.tripod(*self.replay_arguments(), *flags)
            self.assertEqual(result.stdout, quiet)
            self.assertIn("probe is printing", result.stderr)

    def test_a_compiler_dies_with_the_viewer(self) -> None:
        os.mkfifo(self.folder / "alive")
        self.env.update(CC="sh -c 'exec sleep 90 >alive'", TMPDIR=str(self.folder))
        with subprocess.Popen([TRIPOD, "check", self.write("mine.c", "")], cwd=self.folder, env=self.env) as viewer:
            with open(self.folder / "alive") as alive:  # it opens once the compiler runs, and ends when that does
                viewer.terminate()
                self.assertEqual(select.select([alive], [], [], 60)[0], [alive])

    def test_a_hung_helper_dies_with_the_viewer(self) -> None:
        self.env["PROBE_FAULT"] = "hang"
        with subprocess.Popen([TRIPOD, *self.replay_arguments()], env=self.env, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True) as viewer:
            self.assertEqual(viewer.stderr.readline(), "probe is hanging\n")
            viewer.kill()
            viewer.communicate(timeout=60)  # the pipe stays open for as long as the helper lives
