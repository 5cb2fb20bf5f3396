"""Asks `tripod info` about models."""
import json
from pathlib import Path
from typing import Any

from product import TESTS, ProductTest

FILES = TESTS / "formats" / "files"


class ModelTest(ProductTest):
    def info(self, path: Path) -> dict[str, Any]:
        return json.loads(self.tripod("info", path, "--json").stdout)

    def assert_bounds(self, info: dict[str, Any], low: list[float], high: list[float]) -> None:
        size = max(b - a for a, b in zip(low, high))
        for found, expected in zip(info["bounds"]["min"] + info["bounds"]["max"], low + high):
            self.assertAlmostEqual(found, expected, delta=1e-6 * size)

    def assert_refused(self, path: Path, *parts: str) -> None:
        """One line of plain text that names the file."""
        result = self.tripod("info", path, status=1)
        self.assertEqual(result.stdout, "")
        self.assertTrue(result.stderr.removesuffix("\n").isprintable(), result.stderr)
        for part in (path.name, *parts):
            self.assertIn(part, result.stderr)
