"""Picking, zooming, panning and walking on point clouds and lines, through `tripod replay`."""
import csv
import math
from collections.abc import Iterable

from product import ProductTest

Point = tuple[float, float, float]

VIEW = ("--eye=0,0,10", "--target=0,0,0")
DOUBLE_CLICK = "0.1 press mouse-left\n0.15 release mouse-left\n0.2 press mouse-left\n0.25 release mouse-left\n"
SQUARE_OBJ = "v -1 -1 4\nv 1 -1 4\nv 1 1 4\nv -1 1 4\nf 1 2 3 4\n"


def make_grid(z: float) -> list[Point]:
    """11 by 11 points on the square of SQUARE_OBJ. At z = 4 they are about 30 pixels apart."""
    return [(x / 5, y / 5, z) for y in range(-5, 6) for x in range(-5, 6)]


def format_ply(points: Iterable[Point]) -> str:
    rows = [f"{x} {y} {z}\n" for x, y, z in points]
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    return f"ply\nformat ascii 1.0\nelement vertex {len(rows)}\n{properties}end_header\n{''.join(rows)}"


class PointPickingTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("cloud.ply", format_ply(make_grid(4)))
        self.write("square.obj", SQUARE_OBJ)

    def replay(self, model: str, cursor: str, events: str, *flags: str) -> list[dict[str, str]]:
        self.write("script.txt", f"0 size 800 800\n0 cursor {cursor}\n{events}4 end\n")
        return list(csv.DictReader(self.tripod("replay", "script.txt", model, *flags).stdout.splitlines()))

    def get_final_eye(self, model: str, events: str, *flags: str) -> list[float]:
        row = self.replay(model, "415 385", events, *VIEW, *flags)[-1]
        return [float(row[column]) for column in ("eye_x", "eye_y", "eye_z", "distance")]

    def assert_cloud_matches_surface(self, model: str, events: str, *flags: str) -> None:
        expected = self.get_final_eye("square.obj", events, *flags)
        self.assertGreater(math.dist(expected, (0, 0, 10, 10)), 0.05)
        self.assertLess(math.dist(self.get_final_eye(model, events, *flags), expected), 0.01)

    def test_double_click_on_point_sets_pivot(self) -> None:
        self.assertAlmostEqual(float(self.replay("cloud.ply", "400 400", DOUBLE_CLICK, *VIEW)[-1]["distance"]), 6)

    def test_double_click_between_points_picks_near_layer(self) -> None:
        self.write("layers.ply", format_ply(make_grid(4) + make_grid(0) + [(0.155, 0.155, 0)]))
        self.assert_cloud_matches_surface("layers.ply", DOUBLE_CLICK)

    def test_double_click_in_orthographic_view_sets_pivot(self) -> None:
        self.assert_cloud_matches_surface("cloud.ply", DOUBLE_CLICK, "--orthographic")

    def test_double_click_beside_cloud_keeps_pivot(self) -> None:
        self.assertAlmostEqual(float(self.replay("cloud.ply", "700 400", DOUBLE_CLICK, *VIEW)[-1]["distance"]), 10)

    def test_zoom_approaches_cloud_under_cursor(self) -> None:
        self.assert_cloud_matches_surface("cloud.ply", "0.1 scroll 3\n")

    def test_pan_keeps_cloud_under_cursor(self) -> None:
        self.assert_cloud_matches_surface(
            "cloud.ply", "0.1 press mouse-middle\n0.2 cursor 515 385\n0.3 release mouse-middle\n")

    def test_double_click_near_line_sets_pivot(self) -> None:
        self.write("line.obj", "v -1 0 4\nv 1 0 4\nl 1 2\n")
        row = self.replay("line.obj", "400 403", DOUBLE_CLICK, *VIEW)[-1]
        self.assertAlmostEqual(float(row["distance"]), 6, delta=0.01)

    def test_walk_stays_on_scanned_floor_and_stops_at_scanned_wall(self) -> None:
        floor = [(x / 10, 0, z / 10) for x in range(-30, 31) for z in range(-30, 31)]
        wall = [(x / 10, y / 10, -1) for x in range(-30, 31) for y in range(20)]
        self.write("room.ply", format_ply(floor + wall + [(3, -2, 3)]))  # the bounds end below the floor
        rows = self.replay("room.ply", "400 400", "0.1 press w\n", "--controller=walk", "--up=y",
                           "--eye=0.03,0.47,1", "--target=0.03,0.47,0")
        for row in rows:
            self.assertAlmostEqual(float(row["eye_y"]), 0.47, delta=0.01)
        self.assertAlmostEqual(float(rows[-1]["eye_z"]), -0.93, delta=0.02)
