"""Preloads the mock libraries of this directory into the program under test."""
from product import BUILD


def preload_mock(environment: dict[str, str], name: str) -> None:
    environment["LD_LIBRARY_PATH"] = f"{BUILD}/tests/window"  # LD_PRELOAD cannot hold a path with a space
    environment["LD_PRELOAD"] = f"lib{name}.so"
    environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"


def stop_preloading(environment: dict[str, str]) -> None:
    del environment["LD_PRELOAD"]
