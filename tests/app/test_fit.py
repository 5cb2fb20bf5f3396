"""The starting view and the fit action frame the geometry, not its bounding box."""
import csv
import io
import math

from product import ProductTest

Point = tuple[float, ...]
ASPECT = 1280 / 720
SPHERE = [(math.sqrt(1 - y * y) * math.cos(2.4 * i), y, math.sqrt(1 - y * y) * math.sin(2.4 * i))
          for i in range(1000) for y in [(2 * i + 1) / 1000 - 1]]


def dot(first: Point, second: Point) -> float:
    return sum(a * b for a, b in zip(first, second))


def compute_fill(row: dict[str, str], points: list[Point]) -> float:
    """The larger of the fractions of the view's width and height that `points` span."""
    eye, forward, up = (tuple(float(row[f"{name}_{axis}"]) for axis in "xyz") for name in ("eye", "forward", "up"))
    right = tuple(forward[(i + 1) % 3] * up[(i + 2) % 3] - forward[(i + 2) % 3] * up[(i + 1) % 3] for i in range(3))
    offsets = [tuple(p - e for p, e in zip(point, eye)) for point in points]
    slope = math.tan(math.radians(float(row["fov"])) / 2)
    fills = []
    for axis, axis_slope in ((right, slope * ASPECT), (up, slope)):
        coordinates = [dot(offset, axis) / dot(offset, forward) / axis_slope for offset in offsets]
        assert max(map(abs, coordinates)) < 1, "a point is outside the view"
        fills.append((max(coordinates) - min(coordinates)) / 2)
    return max(fills)


class FitTest(ProductTest):
    def assert_sphere_fills_view(self, outliers: list[Point]) -> None:
        self.write("model.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in SPHERE + outliers))
        self.write("script.txt", "0 action isometric\n1 scroll -9\n2 action fit\n4 end\n")
        rows = list(csv.DictReader(io.StringIO(self.tripod("replay", "script.txt", "model.obj", "--rate=1").stdout)))
        for row in (rows[0], rows[-1]):
            self.assertTrue(0.7 <= compute_fill(row, SPHERE) <= 0.95, compute_fill(row, SPHERE))

    def test_round_model_fills_view(self) -> None:
        self.assert_sphere_fills_view([])

    def test_outliers_do_not_shrink_model(self) -> None:
        self.assert_sphere_fills_view([(500, 20, -300), (-40, 900, 0)])
