"""The path controller with many bookmarks."""
import csv

from product import ProductTest


class PathScalingTest(ProductTest):
    def replay_path(self, bookmark_count: int) -> str:
        bookmarks = "".join(f"0 bookmark {index} 0 5 0 0 0 1 5 45 perspective\n" for index in range(bookmark_count))
        script = self.write("script", bookmarks + "0 switch path\n0 set path.speed 10\n0 action path.play\n2 end\n")
        return self.tripod("replay", script).stdout

    def test_bookmarks_that_are_not_reached_do_not_change_poses(self) -> None:
        # An algorithm that is quadratic in the count takes minutes here, which exceeds the command's timeout.
        poses = self.replay_path(400_000)
        self.assertEqual(poses, self.replay_path(100))
        self.assertGreater(float(list(csv.DictReader(poses.splitlines()))[-1]["eye_x"]), 20)

    def test_dense_bookmarks_are_passed_in_bounded_steps(self) -> None:
        # An unbounded step passes them all at once, or exceeds the plugin's hang timeout.
        for spacing in 0, 1e-9:
            with self.subTest(spacing=spacing):
                bookmarks = "".join(f"0 bookmark {index * spacing} 0 5 0 0 0 1 5 45 perspective\n"
                                    for index in range(50_000))
                script = self.write("script", "0 jump 0 0 5 0 0 0 1 5 45 perspective\n" + bookmarks +
                                    "0 bookmark 0 1 5 0 0 0 1 5 45 perspective\n0 switch path\n0 set path.loop 0\n"
                                    "0 set path.speed 30\n0 action path.play\n1 end\n")
                poses = list(csv.DictReader(self.tripod("replay", script).stdout.splitlines()))
                self.assertAlmostEqual(float(poses[30]["eye_y"]), 0)
                self.assertEqual(float(poses[-1]["eye_y"]), 1)
