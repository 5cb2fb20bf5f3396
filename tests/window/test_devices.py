"""Absolute and relative pointers, gamepad mappings, and the fallback to another Vulkan device."""
import ctypes
import math
import os
import struct
from collections.abc import Iterable
from pathlib import Path

from desktop import INSTANT, Peer, Viewer, WindowTest
from preload import preload_mock

GUID = "03000000341200007856000001000000"  # of fake_evdev.c's pad
EV_KEY, BTN_GAMEPAD = 1, 0x130


def read_yaw_degrees(viewer: Viewer) -> float:
    """The angle from -Z towards +X, once all earlier input has been handled."""
    flags = viewer.view().split()
    eye, target = ([float(number) for number in flags[index].split(",")] for index in (1, 3))
    return math.degrees(math.atan2(target[0] - eye[0], eye[2] - target[2]))


def send_absolute_motion(viewer: Viewer, xs: Iterable[int], y: int) -> None:
    """As a VNC server does. xdotool's mousemove only warps the pointer."""
    xtest = ctypes.CDLL("libXtst.so.6")
    with Peer(viewer) as peer:
        for x in xs:
            xtest.XTestFakeMotionEvent(peer.display, 0, x, y, ctypes.c_ulong(0))


class CapturedPointerTest(WindowTest):
    def capture_pointer(self) -> Viewer:
        viewer = self.open("--eye", "0,0,5", "--target", "0,0,0", "--controller", "fps", *INSTANT,
                           "--set", "fps.sensitivity=0.1")
        viewer.xdotool("windowmove --sync @ 200 100 mousemove 400 250 key Tab")
        self.assertEqual(read_yaw_degrees(viewer), 0)
        return viewer

    def test_absolute_pointer_turns_by_its_displacement(self) -> None:
        viewer = self.capture_pointer()
        for x in 402, 404:
            send_absolute_motion(viewer, [x], 250)
        self.assertAlmostEqual(read_yaw_degrees(viewer), 0.2, delta=0.01)
        send_absolute_motion(viewer, range(400, 299, -4), 250)
        self.assertAlmostEqual(read_yaw_degrees(viewer), -10.2, delta=0.01)
        viewer.quit()

    def test_relative_pointer_turns_without_bound(self) -> None:
        viewer = self.capture_pointer()
        viewer.xdotool("mousemove_relative 1 0" + " mousemove_relative 100 1" * 15)
        self.assertAlmostEqual(read_yaw_degrees(viewer), 150, delta=0.01)
        viewer.quit()


class GamepadMappingTest(WindowTest):
    def setUp(self) -> None:
        super().setUp()
        self.env.pop("SDL_GAMECONTROLLERCONFIG", None)
        preload_mock(self.env, "fake_evdev")
        (self.folder / "input").mkdir()

    def connect_pad(self, index: int) -> Path:
        device = self.folder / f"input/event{index}"
        os.mkfifo(device)
        return device

    def test_unmapped_pad_is_reported_once_at_start_and_on_hot_plug(self) -> None:
        self.connect_pad(0)
        viewer = self.open()
        viewer.wait_for_message("the gamepad 'Mock Pad' has no mapping")
        self.assertIn(f"SDL_GAMECONTROLLERCONFIG to a mapping for the GUID {GUID}", viewer.messages())
        viewer.wait_until_idle()
        self.connect_pad(1)
        viewer.wait_for_message("has no mapping", 2)
        viewer.view()
        viewer.quit()
        self.assertEqual(viewer.messages().count("\n"), 2)

    def test_mapping_from_the_environment_is_used(self) -> None:
        self.env["SDL_GAMECONTROLLERCONFIG"] = f"{'1' * 32},Other,a:b0,\n{GUID},Mock,rightshoulder:b3,platform:Linux,"
        device = self.connect_pad(0)
        viewer = self.open()
        device.write_bytes(struct.pack("llHHi", 0, 0, EV_KEY, BTN_GAMEPAD + 3, 1))
        viewer.wait_for_title("fps")
        viewer.quit()
        self.assertEqual(viewer.messages(), "")

    def test_invalid_mapping_is_reported(self) -> None:
        self.env["SDL_GAMECONTROLLERCONFIG"] = "0123,Short GUID,a:b0,"
        viewer = self.open()
        viewer.wait_for_message("SDL_GAMECONTROLLERCONFIG has an invalid line")
        viewer.quit()


class DeviceFallbackTest(WindowTest):
    def test_fallback_is_printed_and_shown(self) -> None:
        preload_mock(self.env, "failing_device")
        viewer = self.open()
        viewer.wait_for_panel(200, 17)
        viewer.quit()
        self.assertRegex(viewer.messages(), r"\Atripod: .*vkCreateDevice.*\n\Z")
