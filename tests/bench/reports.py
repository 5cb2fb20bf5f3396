"""What the tests of bench and compare share."""
from html.parser import HTMLParser
from pathlib import Path

from product import BUILD

HITCH = ("--plugin", str(BUILD / "tests/bench/hitch.so"), "--controller", "hitch")
QUICK = ("--size", "64x48", "--warmup", "0")


class Page(HTMLParser):
    """A report's text and elements. Reading it fails if a tag is left open."""
    VOID = {"meta", "img"}

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.text = ""
        self.elements: list[tuple[str, dict[str, str | None]]] = []
        self.open: list[str] = []
        self.feed(path.read_text())
        assert not self.open, self.open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append((tag, dict(attrs)))
        if tag not in self.VOID:
            self.open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        assert self.open.pop() == tag, tag

    def handle_data(self, data: str) -> None:
        self.text += data + "\n"

    def values(self, tag: str, attribute: str) -> list[str]:
        return [found[attribute] or "" for name, found in self.elements if name == tag and attribute in found]

    def assert_self_contained(self) -> None:
        assert not {"script", "link", "iframe", "a"} & {tag for tag, _ in self.elements}
        assert all(source.startswith("data:") for source in self.values("img", "src"))
        assert "url(" not in self.text and "@import" not in self.text
        for _, attributes in self.elements:
            for name, value in attributes.items():
                assert not name.startswith("on"), name
                assert name == "src" or not {"nan", "inf"} & set(str(value).replace("-", " ").replace(",", " ").split())
