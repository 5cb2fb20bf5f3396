"""tripod compare, on stored results."""
import json
from pathlib import Path
from typing import Any

from product import ProductTest
from reports import Page

# Written by tripod 1.0 with: bench --size 64x48 --frames 4 --runs 3. Every later release must read it as it is.
FORMAT_1 = Path(__file__).with_name("format-1.json")


class CompareTest(ProductTest):
    def store(self, name: str, run_ms: list[float], **changes: Any) -> None:
        result = json.loads(FORMAT_1.read_text())
        result["runs"] = [{"frame_ms": [time * 0.5, time * 1.5]} for time in run_ms]
        for key, change in changes.items():
            result[key] = result[key] | change if isinstance(change, dict) else change
        self.write(name, json.dumps(result))

    def compare(self, *flags: str, status: int = 0) -> str:
        run = self.tripod("compare", "a.json", "b.json", *flags, status=status)
        return run.stdout + run.stderr

    def setUp(self) -> None:
        super().setUp()
        self.store("a.json", [10, 10.1, 9.9, 10, 10])

    def test_a_stored_result_compares_with_a_new_one(self) -> None:
        self.tripod("bench", "--size=64x48", "--frames=4", "--runs=3", "--warmup=0", "--json=new.json")
        summary = self.tripod("compare", FORMAT_1, "new.json", "--threshold=1000000").stdout
        self.assertIn("confidence interval", summary)
        self.assertNotRegex(summary, "(model|path) hash")

    def test_verdicts_and_exit_statuses(self) -> None:
        self.store("b.json", [12, 12.1, 11.9])
        self.assertIn("B is slower: its frames take 20.0% more time", self.compare(status=3))
        self.assertIn("B is slower", self.compare("--threshold", "30%"))
        self.store("b.json", [5, 5.1, 4.9])
        self.assertIn("B is faster: its frames take 50.0% less time", self.compare())
        self.store("b.json", [8, 16, 12])
        self.assertIn("No clear difference", self.compare())
        self.store("b.json", [30])
        self.assertIn("Too few runs", self.compare("--html=page.html", status=1))
        Page(self.folder / "page.html").assert_self_contained()

    def test_differences_are_listed_as_text(self) -> None:
        self.store("b.json", [12, 12.1, 11.9], device="<script>\x1b[2J", settings={"samples": "4", "<b>": "on"})
        summary = self.compare("--html=page.html", status=3)
        self.assertRegex(summary, r"samples +1 -> 4\n +<b> +\(none\) -> on\n")
        self.assertNotIn("detail ", summary.split("What differs")[1])
        page = Page(self.folder / "page.html")
        page.assert_self_contained()
        self.assertEqual(len(page.values("polyline", "points")), 2)
        for text in (summary, page.text):
            self.assertIn("<script>\ufffd[2J", text)

    def test_other_models_and_paths_are_refused(self) -> None:
        self.store("b.json", [10, 10, 10], model={"hash": "1234"})
        self.assertIn("the models differ", self.compare(status=1))
        self.assertIn("model hash", self.compare("--force"))
        self.store("b.json", [10, 10, 10], path={"hash": "1234", "views": "5678"})
        self.assertIn("the paths differ", self.compare(status=1))
        self.store("b.json", [10, 10, 10], path={"hash": "1234"})  # asked for in other words, but the same views
        self.compare()

    def test_a_file_that_windows_saved(self) -> None:
        text = json.dumps(json.loads((self.folder / "a.json").read_text()), indent="\t").replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "utf-16"):
            self.write("b.json", text.encode(encoding))
            self.assertIn("B / A = 1.000", self.compare())

    def test_bad_files_are_named(self) -> None:
        self.assertIn("b.json", self.compare(status=1))
        for content, message in [("", "line 1"), (FORMAT_1.read_text()[:900], "line "), ("[]", "not a benchmark"),
                                 ('{"format": 2}', "newer tripod"), ('{"format": 1}', "damaged")]:
            self.write("b.json", content)
            self.assertRegex(self.compare(status=1), f"b.json: .*{message}")
        for times in ([], [[]], [[1], [1, 2]], [[1, "2"]], [[1, -1]], [[0, 0]], [[1e300]]):
            self.store("b.json", [], runs=[{"frame_ms": run} for run in times])
            self.assertIn("b.json: the result is damaged", self.compare(status=1))

    def test_wrong_usage(self) -> None:
        for arguments in ([], ["a.json"], ["a.json"] * 3, ["a.json", "a.json", "--html=a.json"]):
            self.tripod("compare", *arguments, status=2)
