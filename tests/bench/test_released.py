"""Results that release 1.0.0 wrote remain comparable with new ones."""
import json
import shlex
import shutil
from typing import Any

from product import TESTS, ProductTest
from reports import Page

RELEASED_DIRECTORY = TESTS / "released/bench"
NO_REGRESSION = "--threshold=1000000"


def read_commands() -> dict[str, list[str]]:
    """Maps the name of each released result to the arguments that wrote it, without --json."""
    lines = (RELEASED_DIRECTORY / "commands.txt").read_text().splitlines()
    commands = [shlex.split(line) for line in lines if not line.startswith("#")]
    return {words[-1]: words[1:-2] for words in commands}


def list_workloads(root: dict[str, Any]) -> list[tuple[Any, ...]]:
    return [(result["label"], result["model"]["name"], result["model"]["hash"], result["path"], result["settings"],
             result["frames"]) for result in (root, *root.get("others", []))]


def list_key_paths(value: Any, prefix: str = "") -> set[str]:
    if isinstance(value, list):
        return list_key_paths(value[0], prefix)
    if isinstance(value, dict):
        return {path for key, member in value.items() for path in list_key_paths(member, f"{prefix}/{key}")}
    return {prefix}


class ReleasedResultTest(ProductTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(RELEASED_DIRECTORY, self.folder, dirs_exist_ok=True)

    def read_json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text())

    def test_same_flags_measure_same_model_settings_and_views(self) -> None:
        commands = read_commands()
        self.assertEqual(set(commands), {path.name for path in RELEASED_DIRECTORY.glob("*.json")})
        for name, arguments in commands.items():
            with self.subTest(name):
                threshold = [NO_REGRESSION] if "--vs" in arguments else []
                self.tripod(*arguments, *threshold, "--warmup=0", "--json=new.json")
                released, current = self.read_json(name), self.read_json("new.json")
                self.assertEqual(list_workloads(current), list_workloads(released))
                self.assertLessEqual(list_key_paths(released), list_key_paths(current))
                summary = self.tripod("compare", name, "new.json", NO_REGRESSION).stdout
                self.assertEqual(summary.count("A and B drew the same views"), len(list_workloads(released)))
                self.assertNotRegex(summary, r"\n  (?!device|driver|version).* -> ")

    def test_explicit_former_default_background_is_not_a_difference(self) -> None:
        self.tripod(*read_commands()["house-orbit.json"], "--background=767676", "--warmup=0", "--json=new.json")
        self.assertEqual(self.read_json("new.json")["settings"], self.read_json("house-orbit.json")["settings"])

    def test_stored_comparison_has_same_verdict(self) -> None:
        for name in ("cube-versus.json", "house-versus.json"):
            stored = self.read_json(name)["comparison"]
            summary = self.tripod("compare", name, "--html=page.html", status=3 if stored["regression"] else 0).stdout
            interval = f"{stored['interval']['low']:.3f} to {stored['interval']['high']:.3f}"
            self.assertIn(f"B / A = {stored['ratio']:.3f}, 99% confidence interval {interval}", summary)
            self.assertIn(f"threshold of {stored['threshold_percent']:g}%", summary)
            self.assertIn(stored["verdict"], summary.lower())
            Page(self.folder / "page.html").assert_self_contained()
