"""Input latency on a FIFO swapchain of three images, on the simulated clock of simulated_display.c."""
from typing import NamedTuple

from desktop import WindowTest
from preload import preload_mock, stop_preloading

FRAME_SECONDS = 0.004
MARGIN_SECONDS = 0.0011  # a frame starts 1 ms early
FRAME_COUNT = 300


class Frame(NamedTuple):
    input_time: float
    display_time: float
    queue_depth: int


class LatencyTest(WindowTest):
    def record_steady_motion(self, refresh_rate: float) -> list[Frame]:
        """Holds a key, and returns every frame since the start. The X server reports no refresh rate."""
        preload_mock(self.env, "simulated_display")
        self.env.update(SIMULATED_REFRESH_RATE=str(refresh_rate), SIMULATED_FRAME_SECONDS=str(FRAME_SECONDS))
        viewer = self.launch("--size", "160x120")
        stop_preloading(self.env)
        viewer.wait_for_title("cube")
        viewer.point(10, 10, "windowfocus @ keydown Left")
        log = self.folder / "frames.txt"
        viewer.wait_for(lambda: log.read_text().count("\n") > FRAME_COUNT + 60, "enough frames")
        rows = map(str.split, log.read_text().split("\n")[:-1])
        frames = [Frame(float(input_time), float(display_time), int(depth)) for input_time, display_time, depth in rows]
        viewer.xdotool("keyup Left")
        viewer.quit()
        return frames

    def assert_steady_state(self, frames: list[Frame], refresh_rate: float) -> None:
        frames = frames[-FRAME_COUNT:]
        latency = max(frame.display_time - frame.input_time for frame in frames)
        self.assertLessEqual(latency, 1 / refresh_rate + FRAME_SECONDS + MARGIN_SECONDS)
        # A frame that finishes within its margin before a vertical blank finds the previous one still queued.
        self.assertLessEqual(sum(frame.queue_depth for frame in frames), FRAME_COUNT / 5)
        refresh_count = round((frames[-1].display_time - frames[0].display_time) * refresh_rate) + 1
        self.assertIn(refresh_count, (FRAME_COUNT, FRAME_COUNT + 1))

    def test_latency_is_one_refresh_at_the_full_rate(self) -> None:
        self.assert_steady_state(self.record_steady_motion(60), 60)

    def test_queue_drains_if_the_display_is_slower_than_reported(self) -> None:
        frames = self.record_steady_motion(30)
        self.assert_steady_state(frames, 30)
        # While the queue is full, input is read after the acquire: two refreshes before the display, not three.
        self.assertLess(max(frame.display_time - frame.input_time for frame in frames), 2.01 / 30)
