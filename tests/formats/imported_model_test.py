"""Measures the poses and colours of imported models."""
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from model_test import ModelTest
from PIL import Image


class ImportedModelTest(ModelTest):
    def get_info(self, path: Path, *flags: object) -> dict[str, Any]:
        return json.loads(self.tripod("info", path, "--json", *map(str, flags)).stdout)

    def assert_pose(self, path: Path, low: Sequence[float], high: Sequence[float], time: float | None = None,
                    clip: str = "0", tolerance: float = 1e-4) -> None:
        """Checks the bounds at `time`, or at rest."""
        bounds = self.get_info(path, *([] if time is None else ["--animation", clip, "--time", time]))["bounds"]
        for actual, expected in zip(bounds["min"] + bounds["max"], [*low, *high]):
            self.assertAlmostEqual(actual, expected, delta=tolerance, msg=f"{bounds} at time {time}")

    def render_square(self, path: Path) -> Image.Image:
        """Looks along -Z at the origin, from a distance at which [-1, 1] in X and Y fills the 32 x 32 image."""
        self.tripod("render", path, "--size=32x32", "--up=y", "--eye=0,0,2", "--target=0,0,0", "--background=none",
                    "-o", self.folder / "image.png")
        with Image.open(self.folder / "image.png") as image:
            return image.convert("RGBA")

    def assert_dominant(self, image: Image.Image, x: int, y: int, channel: str) -> None:
        levels = dict(zip(("red", "green", "blue"), image.crop((x, y, x + 1, y + 1)).tobytes()))
        self.assertGreater(levels.pop(channel), 2 * max(levels.values()), f"{channel} at {x}, {y}: {levels}")
