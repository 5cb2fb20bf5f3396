"""Runs the built program as a user would, away from the user's own files and display."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["TRIPOD_BUILD"])
TRIPOD = BUILD / "tripod"
TESTS = Path(__file__).resolve().parent.parent
SANITIZED = bool(os.environ.get("TRIPOD_SANITIZE"))


class ProductTest(unittest.TestCase):
    """Gives each test an empty folder to work in, which also holds its config and data."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "TRIPOD_PLUGIN_PATH")
        self.env = {name: value for name, value in os.environ.items() if name not in hidden}
        for kind in ("CONFIG", "DATA", "STATE"):
            self.env[f"XDG_{kind}_HOME"] = str(self.folder / kind.lower())
        self.env["XDG_CACHE_HOME"] = str(BUILD / "test-cache")

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_tool(self, *command: str | Path) -> str:
        """Runs any other program, which must succeed, and gives its output."""
        result = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def tripod(self, *arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        """Runs to the end, and fails the test on any other exit status."""
        result = subprocess.run([TRIPOD, *arguments], cwd=self.folder, env=self.env, capture_output=True,
                                text=True, timeout=120)
        self.assertEqual(result.returncode, status, result.stderr)
        return result
