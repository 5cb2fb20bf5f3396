"""Runs the real window on a display of its own, and drives it as a user would."""
import csv
import ctypes
import os
import re
import select
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops, ImageGrab
from product import TRIPOD, ProductTest

PATIENCE = 60  # seconds; only a failing test waits this long
STEADY = ("--samples", "1", "--detail", "full")  # the first frame of a view is also its last
INSTANT = ("--set", "damping=0", "--set", "flight_time=0")


def wait_for(condition: Callable[[], object], what: str) -> None:
    """Asks less often as time passes, since asking takes the processor from what is awaited."""
    began = time.monotonic()
    while not condition():
        waited = time.monotonic() - began
        if waited > PATIENCE:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(min(0.001 + waited / 8, 0.05))


def stop(process: subprocess.Popen[str]) -> None:
    process.terminate()
    try:
        process.communicate(timeout=PATIENCE)
    finally:
        process.kill()


def same_picture(one: Image.Image, other: Image.Image) -> bool:
    return one.size == other.size and ImageChops.difference(one, other).getbbox() is None


def wheel_plugin(statement: str) -> str:
    """The source of a controller called "mine", which runs the statement when the wheel turns."""
    return """#include <stdlib.h>
#include <tripod/controller.h>
static uint32_t on_step(void *state, tripod_step *step) {
    int *adoptions = state;
    *adoptions += step->kind == TRIPOD_STEP_ADOPT;
    if (step->kind == TRIPOD_STEP_WHEEL) { %s; }
    return 0;
}
const tripod_controller tripod_plugin = {TRIPOD_ABI_VERSION, sizeof tripod_plugin, "mine",
                                         .state_size = sizeof(int), .step = on_step};
""" % statement


class Viewer:
    """One running tripod window. Points are in the window's own pixels."""

    def __init__(self, test: ProductTest, program: Path, arguments: tuple[str | Path, ...]) -> None:
        self.env = test.env
        self.log = test.folder / "viewer.log"
        self.poses_path = test.folder / "poses.csv"
        with self.log.open("w") as log:
            self.process = subprocess.Popen([program, "--poses", self.poses_path, *arguments], cwd=test.folder,
                                            env=self.env, stdout=subprocess.PIPE, stderr=log, text=True)
        test.addCleanup(stop, self.process)
        self.window = ""

    def xdotool(self, commands: str, check: bool = True) -> str:
        """Runs a chain of commands, in which @ is the window, without xdotool's pauses."""
        hurried = re.sub(r"\b(key|keydown|keyup|click) ", r"\1 --delay 0 ", commands)
        words = [self.window if word == "@" else word for word in hurried.split()]
        return subprocess.run(["xdotool", *words], env=self.env, check=check, capture_output=True, text=True,
                              timeout=PATIENCE).stdout.strip()

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        def met() -> object:
            assert self.process.poll() is None, f"exit status {self.process.returncode}: {self.messages()}"
            return condition()
        wait_for(met, what)

    def title(self) -> str:
        self.window = self.window or self.xdotool(f"search --all --pid {self.process.pid} --class tripod", False)
        return self.window and self.xdotool("getwindowname @")

    def wait_for_title(self, part: str) -> None:
        """The title changes once a frame has been drawn."""
        self.wait_for(lambda: part in self.title(), f"'{part}' in the title")

    def messages(self) -> str:
        return self.log.read_text(errors="replace")

    def wait_for_message(self, part: str, count: int = 1) -> None:
        self.wait_for(lambda: self.messages().count(part) >= count, f"the message '{part}'")

    def point(self, x: int, y: int, then: str = "") -> None:
        self.xdotool(f"mousemove --window @ {x} {y} {then}")

    def drag(self, start: tuple[int, int], end: tuple[int, int], button: int = 1) -> None:
        self.point(*start, f"mousedown {button} mousemove --window @ {end[0]} {end[1]} mouseup {button}")

    def view(self, copy_key: str = "ctrl+c") -> str:
        """The view's flags, once all earlier input has been handled."""
        assert self.process.stdout
        self.xdotool(f"key {copy_key}")
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the view was not copied"
        line = self.process.stdout.readline().strip()
        assert line.startswith("--eye"), self.messages()
        return line

    def poses(self) -> list[dict[str, str]]:
        return list(csv.DictReader(self.poses_path.read_text().splitlines()))

    def picture(self) -> Image.Image:
        place = dict(line.split("=") for line in self.xdotool("getwindowgeometry --shell @").splitlines())
        x, y, width, height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.env["DISPLAY"]).convert("RGB")

    def wait_for_panel(self, x: int, y: int) -> None:
        self.wait_for(lambda: max(self.picture().getpixel((x, y))) < 80, f"a panel at {x}, {y}")

    def helpers(self) -> list[Path]:
        """The /proc folder of each child process."""
        try:
            return [Path("/proc", child) for children in Path(f"/proc/{self.process.pid}/task").glob("*/children")
                    for child in children.read_text().split()]
        except (FileNotFoundError, ProcessLookupError):  # a thread has just ended
            return self.helpers() if self.process.poll() is None else []

    def wait_until_idle(self, seconds: float = 0.2) -> None:
        """Returns once every thread has slept for this long without waking."""
        def activity() -> list[str]:
            try:
                return [line for task in Path(f"/proc/{self.process.pid}/task").iterdir()
                        for line in (task / "status").read_text().splitlines() if "ctxt" in line or "State" in line]
            except OSError:  # a thread has just ended
                return ["running"]

        def slept() -> bool:
            before = activity()
            time.sleep(seconds)
            return before == activity() and "running" not in "".join(before)
        self.wait_for(slept, "the viewer to sleep")

    def finish(self, status: int = 0) -> None:
        """Waits for the program to end."""
        self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == status, f"exit status {self.process.returncode}: {self.messages()}"

    def quit(self) -> None:
        """Closes the window as a window manager does."""
        with Peer(self) as peer:
            peer.send("WM_PROTOCOLS", peer.atom("WM_DELETE_WINDOW"))
        self.finish()

    def drop(self, *paths: Path) -> None:
        """Drops files on the window as a file manager does."""
        with Peer(self) as peer:
            peer.drop("".join(path.as_uri() + "\r\n" for path in paths).encode())


class Peer:
    """Another X client, for what xdotool cannot do, or not quickly. An XEvent is handled as 24 longs."""
    SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33

    def __init__(self, viewer: Viewer) -> None:
        self.x11 = ctypes.CDLL("libX11.so.6")
        self.x11.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.x11.XOpenDisplay(viewer.env["DISPLAY"].encode()))
        self.target = int(viewer.window)

    def __enter__(self) -> "Peer":
        return self

    def __exit__(self, *_: object) -> None:
        self.call("XCloseDisplay")

    def call(self, function: str, *arguments: object) -> int:
        longs = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
        return int(getattr(self.x11, function)(self.display, *longs))

    def atom(self, name: str) -> int:
        return self.call("XInternAtom", name.encode(), 0)

    def send_event(self, kind: int, *fields: int) -> None:
        self.call("XSendEvent", self.target, 0, 0, (ctypes.c_long * 24)(kind, 0, 0, 0, self.target, *fields))

    def send(self, message: str, *data: int) -> None:
        self.send_event(self.CLIENT_MESSAGE, self.atom(message), 32, *data)

    def receive(self, kind: int) -> list[int]:
        event = (ctypes.c_long * 24)()
        wait_for(lambda: self.call("XCheckTypedEvent", kind, event), "the viewer's answer")
        return list(event)

    def resize(self, width: int, height: int) -> None:
        self.call("XResizeWindow", self.target, width, height)
        self.call("XFlush")

    def drop(self, uris: bytes) -> None:
        source = self.call("XCreateSimpleWindow", self.call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)
        self.call("XSetSelectionOwner", self.atom("XdndSelection"), source, 0)
        self.send("XdndEnter", source, 5 << 24, self.atom("text/uri-list"))
        self.send("XdndDrop", source)
        selection, kind, destination = self.receive(self.SELECTION_REQUEST)[6:9]
        self.call("XChangeProperty", self.target, destination, kind, 8, 0, uris, len(uris))
        self.send_event(self.SELECTION_NOTIFY, selection, kind, destination)
        self.receive(self.CLIENT_MESSAGE)


class WindowTest(ProductTest):
    """Gives each test an X display, with no window manager unless it starts one."""

    def setUp(self) -> None:
        super().setUp()
        reader, writer = os.pipe()
        self.start("Xvfb", "-displayfd", str(writer), "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset",
                   "-r", "-extension", "GLX", pass_fds=(writer,))
        os.close(writer)
        with open(reader) as announcement:
            self.env["DISPLAY"] = ":" + announcement.readline().strip()

    def start(self, *command: str, pass_fds: tuple[int, ...] = ()) -> None:
        self.addCleanup(stop, subprocess.Popen(command, env=self.env, pass_fds=pass_fds, text=True,
                                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def start_window_manager(self) -> None:
        ready = self.folder / "manager-is-ready"
        self.start("openbox", "--sm-disable", "--startup", f"touch '{ready}'")
        wait_for(ready.exists, "the window manager")

    def launch(self, *arguments: str | Path, program: Path = TRIPOD) -> Viewer:
        return Viewer(self, program, arguments)

    def open(self, *arguments: str | Path, size: str = "400x300") -> Viewer:
        """Returns once a scene shows, with the pointer in the window and off the overlay."""
        viewer = self.launch("--size", size, *arguments)
        viewer.wait_for(lambda: viewer.title().count(" - ") >= 2, "the first scene")
        viewer.point(10, 10, "windowfocus @")
        return viewer
