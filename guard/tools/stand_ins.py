"""A wheel that stands in for a locked release which has only its source.

A manager would build the source to learn what it needs, and that runs its code. The lock file says as much.
See https://packaging.python.org/specifications/core-metadata.
"""

import io
import zipfile
from collections.abc import Sequence
from typing import NamedTuple


class StandIn(NamedTuple):
    name: str
    version: str
    needs: Sequence[str]
    extras: Sequence[str] = ()

    @property
    def file(self) -> str:
        return f"{self._stem}-py3-none-any.whl"

    @property
    def _stem(self) -> str:
        return f"{self.name.replace('-', '_')}-{self.version}"

    def wheel(self) -> bytes:
        fields = {
            "Metadata-Version": ["2.1"],
            "Name": [self.name],
            "Version": [self.version],
            "Requires-Dist": self.needs,
            "Provides-Extra": self.extras,
        }
        # Each value is the App's text, and is held to one line.
        lines = (f"{key}: {' '.join(each.split())}\n" for key, values in fields.items() for each in values)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as wheel:
            wheel.writestr(zipfile.ZipInfo(f"{self._stem}.dist-info/METADATA"), "".join(lines))
        return packed.getvalue()
