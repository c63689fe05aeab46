"""Reads claims that are written as KIND or KIND=VALUE."""

import re
from collections.abc import Iterator, Sequence

from ...model.errors import RequestError
from ...text.spelling import nearest
from .answer import Claim
from .change import WITHOUT_VALUE, only_touches
from .evidence import FINGERPRINT, SHORT_FINGERPRINT, Evidence
from .finding import Named

_VALUES = {"fixes": "FINGERPRINT", "only_touches": "PATH"}
_FINGERPRINT = re.compile(rf"[0-9a-f]{{{SHORT_FINGERPRINT},{FINGERPRINT}}}")


def read_structured(evidence: Evidence, claims: Sequence[str]) -> Iterator[Claim]:
    """Decides each distinct claim, in order. All of `only_touches` make one claim, which comes last."""
    paths = []
    for kind, value in dict.fromkeys(map(_parse, claims)):
        if kind == "only_touches":
            paths.append(_path(value))
        elif kind == "fixes":
            yield Named(evidence, _finding(evidence, value)).fixes().claim(f"{kind}={value}", kind)
        else:
            yield WITHOUT_VALUE[kind](evidence).claim(kind, kind)
    if paths:
        yield only_touches(evidence, set(paths)).claim(f"only_touches={', '.join(paths)}", "only_touches")


def _parse(claim: str) -> tuple[str, str]:
    written, _, value = (part.strip() for part in claim.partition("="))
    kind = written.lower().replace("-", "_")
    if kind not in _VALUES and kind not in WITHOUT_VALUE:
        raise RequestError(
            f"There is no kind of claim `{written}`.", nearest(kind, [*_VALUES, *WITHOUT_VALUE])
        )
    if kind in _VALUES and not value:
        raise RequestError(f"The claim `{kind}` lacks its value.", f"Write `{kind}={_VALUES[kind]}`.")
    if kind in WITHOUT_VALUE and value.lower() not in ("", "true", "yes"):
        raise RequestError(f"The claim `{kind}` takes no value.", f"Write `{kind}` alone, or leave it out.")
    return kind, value if kind in _VALUES else ""


def _path(value: str) -> str:
    path = value.removeprefix("./").removesuffix("/")
    if {"", ".", ".."}.intersection(path.split("/")) or "\\" in path or "*" in path:
        fix = "Name one from the App's root, such as `src/cart.ts` or `docs/`. Patterns are not read."
        raise RequestError(f"`{value}` is no file or folder in the App.", fix)
    return path


def _finding(evidence: Evidence, value: str) -> str:
    name = value.lower()
    if name not in evidence.rule_of and not _FINGERPRINT.fullmatch(name):
        fix = f"Copy a fingerprint from the receipt, or name a code. {nearest(name, set(evidence.rule_of))}"
        raise RequestError(f"`{value}` is neither a fingerprint nor a code.", fix)
    return name
