"""A benchmark that fails or is stopped leaves no helper, and no file half written."""
import json
import resource
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace
from typing import cast

from desktop import PATIENCE, Peer, Viewer, WindowTest, stop, wait_for
from product import TRIPOD, ProductTest
from reports import HITCH, QUICK

OUTPUTS = ("--json=out/old.json", "--csv=out/new.csv")
ENDLESS = (*QUICK, *HITCH, "--set=hitch.log=1", "--set=hitch.sleep=0.05", "--runs=1000")


class Ending(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.old = self.write("out/old.json", "an earlier result")

    def assert_nothing_written(self) -> None:
        self.assertEqual(list(self.old.parent.iterdir()), [self.old])
        self.assertEqual(self.old.read_text(), "an earlier result")

    def start_measuring(self, *flags: str) -> subprocess.Popen[str]:
        process = subprocess.Popen([TRIPOD, "bench", *ENDLESS, *OUTPUTS, *flags], cwd=self.folder, env=self.env,
                                   stderr=subprocess.PIPE, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(stop, process)
        assert process.stderr
        self.assertIn("the wheel turned", process.stderr.readline())
        return process


def is_running(process: Path) -> bool:
    try:
        return "zombie" not in (process / "status").read_text()
    except OSError:
        return False


class OffscreenTest(Ending):
    def test_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start_measuring()
            [helper] = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE), -number)
            wait_for(lambda: not is_running(Path("/proc", helper)), "the helper to end")
            self.assert_nothing_written()

    def test_a_plugin_that_fails(self) -> None:
        self.assertIn("hitch", self.tripod("bench", *QUICK, *HITCH, "--set=hitch.exit=1", *OUTPUTS, status=1).stderr)
        self.assert_nothing_written()

    def test_a_path_that_cannot_be_written_fails_first(self) -> None:
        for path, reason in (("missing/page.html", "No such file"), ("out", "directory"), ("out/old.json/x", "Not a dir")):
            run = self.tripod("bench", *ENDLESS, *OUTPUTS, "--html", path, status=1)
            self.assertRegex(run.stderr, f"^tripod: cannot write {path}: .*{reason}.*\n$")
        self.assert_nothing_written()

    def test_a_full_disk(self) -> None:
        run = self.tripod("bench", *QUICK, "--frames=2", "--json=/dev/full", "--csv=rows.csv", status=1)
        self.assertIn("cannot write /dev/full: No space left", run.stderr)
        self.assertEqual(len((self.folder / "rows.csv").read_text().splitlines()), 11)  # the rest is not lost

    def test_a_write_that_stops_half_way(self) -> None:
        stored = Path(__file__).with_name("format-1.json")
        run = subprocess.run([TRIPOD, "compare", stored, stored, "--html", self.old], env=self.env, capture_output=True,
                             text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertIn("cannot write", run.stderr)
        self.assert_nothing_written()

    def test_a_window_needs_a_display(self) -> None:
        self.assertIn("display", self.tripod("bench", "--window", *OUTPUTS, status=1).stderr)


class InWindowTest(Ending, WindowTest):
    def test_two_present_modes_in_turn(self) -> None:
        self.tripod("bench", *QUICK, "--window", "--present-mode=fifo", "--vs=--present-mode immediate", "--frames=4",
                    "--runs=3", "--threshold=1000000", *OUTPUTS)
        result = json.loads(self.old.read_text())
        for side, mode in ((result, "fifo"), (result["others"][0], "immediate")):
            self.assertEqual((side["settings"]["present"], side["settings"]["size"]), (mode, "64x48"))
            self.assertGreater(side["phases_ms"]["presenting"]["min"], 0)

    def xdotool(self, *commands: str) -> str:
        return subprocess.check_output(["xdotool", "search", "--sync", "--name", "tripod bench", *commands],
                                       env=self.env, text=True, timeout=PATIENCE)

    def assert_fails(self, process: subprocess.Popen[str], message: str) -> None:
        self.assertRegex(process.communicate(timeout=PATIENCE)[1], message)
        self.assertEqual(process.returncode, 1)
        self.assert_nothing_written()

    def test_closing_it(self) -> None:
        process = self.start_measuring("--window")
        with Peer(cast(Viewer, SimpleNamespace(env=self.env, window=self.xdotool()))) as peer:
            peer.send("WM_PROTOCOLS", peer.atom("WM_DELETE_WINDOW"))
        self.assert_fails(process, "the window was closed")

    def test_resizing_it(self) -> None:
        process = self.start_measuring("--window", "--set=hitch.sleep=0.002")
        self.xdotool("windowsize", "100", "90")
        self.assert_fails(process, "the window (was resized|changed)")
