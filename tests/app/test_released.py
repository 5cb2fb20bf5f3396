"""Recordings and bookmarks that release 1.0.0 wrote replay bit for bit."""
import csv
import io

from product import TESTS, ProductTest

RELEASED = TESTS / "released/session"


class ReleasedDataTest(ProductTest):
    def test_recording_replays_bit_for_bit(self) -> None:
        result = self.tripod("replay", RELEASED / "recording.txt", RELEASED / "courtyard.obj")
        self.assertEqual(result.stderr, "")
        self.assertEqual(result.stdout.splitlines(), (RELEASED / "poses.csv").read_text().splitlines())
        controllers = {row["controller"] for row in csv.DictReader(io.StringIO(result.stdout))}
        self.assertEqual(controllers, {"orbit", "fps", "focus", "arcball", "map", "path", "walk"})

    def test_bookmarks_restore_exact_eye_positions(self) -> None:
        bookmarks = (RELEASED / "bookmarks.txt").read_text()
        self.write("visit.txt", bookmarks + "0 action next-bookmark\n5 action next-bookmark\n8 end\n")
        output = self.tripod("replay", "visit.txt", RELEASED / "courtyard.obj", "--rate", "0.25").stdout
        eyes = [[float(field) for field in line.split(",")[2:5]] for line in output.splitlines()[-2:]]
        self.assertEqual(eyes, [[float(field) for field in line.split()[2:5]] for line in bookmarks.splitlines()[1:]])
