"""The exit status and the verdict of compare and bench --vs, as a CI gate depends on them."""
import json
from typing import Any

from product import TESTS, ProductTest
from reports import HITCH, QUICK, Page

BASELINE_MS = [10, 10.1, 9.9, 10, 10]


def make_result(run_ms: list[float], label: str = "A") -> dict[str, Any]:
    result: dict[str, Any] = json.loads((TESTS / "released/bench/cube-orbit.json").read_text())
    return result | {"label": label, "runs": [{"frame_ms": [frame_ms]} for frame_ms in run_ms]}


def scale_baseline(ratio: float) -> list[float]:
    return [frame_ms * ratio for frame_ms in BASELINE_MS]


def make_versus_result(a_run_ms: list[float], b_run_ms: list[float], threshold_percent: Any) -> dict[str, Any]:
    return make_result(a_run_ms) | {"others": [make_result(b_run_ms, "B")],
                                    "comparison": {"interleaved": True, "threshold_percent": threshold_percent}}


class GateTest(ProductTest):
    def run_compare(self, results: list[dict[str, Any]], *flags: str, status: int = 0) -> str:
        paths = [self.write(f"{index}.json", json.dumps(result)) for index, result in enumerate(results)]
        process = self.tripod("compare", *paths, *flags, status=status)
        return process.stdout + process.stderr

    def test_too_few_runs_on_either_side_fail(self) -> None:
        for a_run_ms, b_run_ms in [(BASELINE_MS, [150, 151]), ([10, 10], scale_baseline(15)), ([10], [10])]:
            for flags in ([], ["--force"]):
                output = self.run_compare([make_result(a_run_ms), make_result(b_run_ms)], *flags, status=1)
                self.assertIn("Too few runs for a verdict", output)
        self.run_compare([make_versus_result([10, 10], [150, 150], 5)], status=1)

    def test_versus_rejects_too_few_runs_before_measuring(self) -> None:
        process = self.tripod("bench", *QUICK, *HITCH, "--set=hitch.log=1", "--runs=2", "--vs=", "--json=out.json",
                              status=1)
        self.assertEqual(process.stderr, "tripod: too few runs for a verdict: --runs is 2, and --vs needs at least 3\n")
        self.assertFalse((self.folder / "out.json").exists())

    def test_wide_interval_is_only_a_message(self) -> None:
        output = self.run_compare([make_result(BASELINE_MS), make_result([8, 16, 12])])
        self.assertIn("spans the threshold of 5%", output)

    def test_interval_between_threshold_and_noise_floor(self) -> None:
        output = self.run_compare([make_result([10] * 3), make_result([10.05] * 3)], "--threshold=0")
        self.assertIn("above the threshold of 0%, but not the noise floor", output)

    def test_stored_threshold_applies_unless_overridden(self) -> None:
        lenient = make_versus_result(BASELINE_MS, scale_baseline(1.2), 30)
        self.assertIn("below the threshold of 30%", self.run_compare([lenient]))
        self.run_compare([lenient], "--threshold=5", status=3)
        strict = make_versus_result(BASELINE_MS, scale_baseline(1.03), 2)
        self.run_compare([strict], status=3)
        self.run_compare([strict], "--threshold=5")

    def test_two_files_use_smallest_stored_threshold(self) -> None:
        old = make_versus_result(BASELINE_MS, BASELINE_MS, 30)
        self.run_compare([old, make_versus_result(scale_baseline(1.2), BASELINE_MS, 40)])
        self.run_compare([old, make_versus_result(scale_baseline(1.2), BASELINE_MS, 10)], status=3)

    def test_threshold_without_comparison_is_reported_as_ignored(self) -> None:
        self.assertIn("--threshold is ignored", self.tripod("bench", *QUICK, "--threshold=5").stderr)

    def test_regression_in_any_controller_fails(self) -> None:
        def make_controller_results(**ratios: float) -> dict[str, Any]:
            others = [make_result(scale_baseline(ratio), label) for label, ratio in ratios.items()]
            return make_result(BASELINE_MS, "orbit") | {"others": others}

        old = make_controller_results(fps=1, walk=3)
        self.run_compare([old, make_controller_results(walk=3, fps=1)])
        output = self.run_compare([old, make_controller_results(extra=1, fps=15, walk=3)], "--html=page.html", status=3)
        self.assertIn("that of 'fps'", output)
        self.assertIn("'extra' is only in", output)
        self.assertIn("1400.0% more time", Page(self.folder / "page.html").text)

    def test_verdict_states_that_views_differ(self) -> None:
        result = make_versus_result(BASELINE_MS, scale_baseline(0.1), 5)
        result["others"][0]["path"]["views"] = "1234"
        output = self.run_compare([result], "--html=page.html")
        for text in (output, Page(self.folder / "page.html").text):
            self.assertIn("90.0% less time, but on different views", text)
            self.assertNotIn("the same views", text)

    def test_damaged_single_file_is_reported(self) -> None:
        self.assertIn("missing.json", self.tripod("compare", "missing.json", status=1).stderr)
        valid = make_versus_result(BASELINE_MS, BASELINE_MS, 5)
        for result, message in [(make_versus_result(BASELINE_MS, BASELINE_MS, "5"), "threshold_percent"),
                                (make_versus_result(BASELINE_MS, BASELINE_MS, -1), "threshold_percent"),
                                (make_versus_result(BASELINE_MS, [10] * 3, 5), "A has 5 runs and B has 3"),
                                (valid | {"others": []}, "others has 0 elements"),
                                (valid | {"others": [{}]}, "others[0]: model.hash is missing")]:
            self.assertIn(message, self.run_compare([result], status=1))
