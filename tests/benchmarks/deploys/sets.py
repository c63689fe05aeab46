"""Reads the sets. An App is one JSON file: its `files`, the names of its `secrets`, and its `changes`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The rules were written with the tuned set in sight, and without the fresh one.
SETS = ("tuned", "fresh")
LIVE = "live"


@dataclass
class App:
    path: Path
    secrets: list[str]
    files: dict[str, str]
    # Each has a `name`, its `operations` and, once it is labelled, an `outcome`.
    changes: list[dict[str, Any]]

    @property
    def name(self) -> str:
        return self.path.stem

    def save(self) -> None:
        document = {"secrets": self.secrets, "files": self.files, "changes": self.changes}
        self.path.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8")


def apps(set_name: str) -> list[App]:
    paths = sorted(Path(__file__).with_name(set_name).glob("*.json"))
    return [App(path, **json.loads(path.read_bytes())) for path in paths]
