"""Runs one test for each directory of cases/, which holds a model and an expected.json with these keys:

model                   the model's file name
triangles, points, up   as `info --json` prints them
area                    within 0.1%
bounds                  [minimum, maximum], within a thousandth of the longest side
views                   256x256 renders with --up y, fitted unless they have `eye` and `target`
  color                 red, green or blue: it exceeds the other channels 1.5 times in the central 16x16 pixels
  min_purity            the fraction of opaque pixels in which `color` does so
  min_coverage          the fraction of pixels that the model covers
  min_alpha             the mean alpha of the central 16x16 pixels, 0 to 255
  max_spread            the range of each colour channel in the central 64x64 pixels
replay                  script.txt, from `eye` and `target`, ends at this pivot `distance`, within 2%
"""
import csv
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from model_test import ModelTest
from PIL import Image

CASES_DIRECTORY = Path(__file__).resolve().parent / "cases"
IMAGE_SIZE = 256
CHANNEL_NAMES = ("red", "green", "blue")
MIN_DOMINANCE_RATIO = 1.5
MIN_DOMINANT_VALUE = 30
CASE_KEYS = {"model", "triangles", "points", "up", "area", "bounds", "views", "replay"}
VIEW_KEYS = {"eye", "target", "color", "min_purity", "min_coverage", "min_alpha", "max_spread"}


def format_camera_flags(camera: dict[str, Any]) -> list[str]:
    return [f"--{key}={x},{y},{z}" for key in ("eye", "target") if camera.get(key) for x, y, z in [camera[key]]]


def get_central_pixels(image: Image.Image, size: int) -> list[tuple[int, ...]]:
    start = (IMAGE_SIZE - size) // 2
    data = image.crop((start, start, start + size, start + size)).tobytes()
    return list(zip(data[0::4], data[1::4], data[2::4], data[3::4]))


def is_channel_dominant(color: Sequence[float], channel: int) -> bool:
    return all(color[channel] >= MIN_DOMINANCE_RATIO * color[other] for other in range(3) if other != channel)


class Cases(ModelTest):
    def check_info(self, model: Path, expected: dict[str, Any]) -> None:
        info = self.info(model)
        for key in expected.keys() & {"triangles", "points", "up"}:
            self.assertEqual(info[key], expected[key], key)
        if "area" in expected:
            self.assertAlmostEqual(info["area"], expected["area"], delta=expected["area"] / 1000)
        if "bounds" in expected:
            minimum, maximum = expected["bounds"]
            tolerance = max(high - low for low, high in zip(minimum, maximum)) / 1000
            for actual, bound in zip(info["bounds"]["min"] + info["bounds"]["max"], minimum + maximum):
                self.assertAlmostEqual(actual, bound, delta=tolerance, msg=f"bounds are {info['bounds']}")

    def check_color(self, image: Image.Image, view: dict[str, Any]) -> None:
        channel = CHANNEL_NAMES.index(view["color"])
        covered = [pixel for pixel in get_central_pixels(image, 16) if pixel[3] > 127]
        self.assertTrue(covered, "the model does not cover the centre")
        mean = [round(fmean(values)) for values in zip(*covered)]
        self.assertTrue(mean[channel] >= MIN_DOMINANT_VALUE and is_channel_dominant(mean, channel),
                        f"the centre is {mean}; expected {view['color']}")
        if "min_purity" in view:
            opaque = [pixel for pixel in get_central_pixels(image, IMAGE_SIZE) if pixel[3] == 255]
            self.assertGreaterEqual(fmean(is_channel_dominant(pixel, channel) for pixel in opaque), view["min_purity"])

    def check_view(self, model: Path, view: dict[str, Any]) -> None:
        self.assertLessEqual(view.keys(), VIEW_KEYS)
        self.tripod("render", model, f"--size={IMAGE_SIZE}x{IMAGE_SIZE}", "--up=y", "--background=none",
                    "-o", "view.png", *format_camera_flags(view))
        with Image.open(self.folder / "view.png") as file:
            image = file.convert("RGBA")
        if view.get("color"):
            self.check_color(image, view)
        if "min_coverage" in view:
            coverage = fmean(pixel[3] > 0 for pixel in get_central_pixels(image, IMAGE_SIZE))
            self.assertGreaterEqual(coverage, view["min_coverage"])
        if "min_alpha" in view:
            self.assertGreaterEqual(fmean(pixel[3] for pixel in get_central_pixels(image, 16)), view["min_alpha"])
        if "max_spread" in view:
            for values in list(zip(*get_central_pixels(image, 64)))[:3]:
                self.assertLessEqual(max(values) - min(values), view["max_spread"])

    def check_replay(self, model: Path, replay: dict[str, Any]) -> None:
        output = self.tripod("replay", model.with_name("script.txt"), model, *format_camera_flags(replay)).stdout
        last_row = list(csv.DictReader(output.splitlines()))[-1]
        self.assertAlmostEqual(float(last_row["distance"]), replay["distance"], delta=0.02 * replay["distance"])

    def check_case(self, directory: Path) -> None:
        expected = json.loads((directory / "expected.json").read_text())
        self.assertLessEqual(expected.keys(), CASE_KEYS)
        model = directory / expected["model"]
        self.check_info(model, expected)
        for index, view in enumerate(expected.get("views", [])):
            with self.subTest(view=index):
                self.check_view(model, view)
        if "replay" in expected:
            self.check_replay(model, expected["replay"])


def add_case_test(directory: Path) -> None:
    setattr(Cases, f"test_{directory.name.replace('-', '_')}", lambda self: self.check_case(directory))


for case_directory in CASES_DIRECTORY.iterdir():
    add_case_test(case_directory)
