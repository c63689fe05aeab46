"""A plugin that does to its process what a file tells it to, as a faulty native parser might."""

import ctypes
import os
import tempfile
import time
from pathlib import Path

from guard import Code, ContractRule, Level

READER = Code("reader", "Says which process read the App.", level=Level.WARN)


def obey(data):
    order, _, argument = data.decode().strip().partition(" ")
    if order == "crash":
        ctypes.string_at(0)
    if order == "swell":
        return len(bytearray(2**31))
    while order == "spin":
        pass
    if order == "wait":
        # It gives its process id in the named file, and goes on once that file is gone.
        Path(f"{argument}.scratch").symlink_to(tempfile.mkdtemp())
        Path(f"{argument}.part").write_text(str(os.getpid()))
        Path(f"{argument}.part").rename(argument)
        while Path(argument).exists():
            time.sleep(0.01)
    return None


class Perils(ContractRule):
    """Reads each JSON file under `perils/` as a parser would, and obeys `order.txt` outside any reading."""

    id = "perils"
    codes = (READER,)

    def survey(self, code):
        for path in code.files:
            if path.startswith("perils/"):
                code.parsed(path, obey)
        return ()

    def inspect(self, review):
        obey(review.written.get("order.txt", b""))
        yield READER.finding("It was read.", fix="Nothing.", pid=os.getpid())


def install(folder):
    """Makes the plugin known to a process that has the folder and the checkout on its path."""
    (info := folder / "perils-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: perils\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[guard.rules]\nperils = {__name__}:Perils\n")
    return os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{Path(__file__).parents[2]}"}
