"""Asks a question of every source in a tree, and reads only those that no earlier call has answered for.

An answer holds for one body at one path, in every tree of one shape: the same paths, the same symbolic
links, and the same bodies of the files that decide where imports lead.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

from ..engine.containment import containment, digest_of, short
from ..project.project import once
from ..syntax.read import reading_name
from ..syntax.reading import TooHardError
from ..syntax.table import is_source
from ..syntax.work import RESOLUTION
from .linked import Linked
from .summaries import Summary, from_pack, to_pack

T = TypeVar("T")
Code = TypeVar("Code", bound=Linked)


def per_file(question: Callable[[Code, str], T]) -> Callable[[Code], Summary[T]]:
    """Turns a question about one source into a function that gives a tree's summary of the answers.

    An answer may depend only on the file's path, body and links. It must take no work beyond theirs, and be
    made of text, numbers and lists. The question belongs in `guard`: an edit elsewhere does not void a pack.
    """

    @once
    @wraps(question)
    def summary(code: Code) -> Summary[T]:
        if base := code._base_with_the_same_imports:
            edited = filter(is_source, code._changed)
            return summary(cast(Code, base)).updated({path: question(code, path) for path in edited})
        _pay_for_all(code)
        return _summary(code, question)

    return summary


def _summary(code: Code, question: Callable[[Code, str], T]) -> Summary[T]:
    """Brings the summary that is kept for the tree's shape up to date, and keeps the result in its place."""
    name, digests, kept = f"{question.__module__}.{question.__name__}", _digests(code), code._resolver.answers
    earlier = kept.summaries.get(name) or from_pack(kept.shape, name, code.sources)
    answers = {path: question(code, path) for path in earlier.stale(digests)}
    unsure = [path for path in answers if _is_unsure(code, path)]
    now = earlier.updated(answers, {**digests, **dict.fromkeys(unsure, "")})
    # Resolving may have shown that this tree's answers are not to be shared.
    if kept is code._resolver.answers and kept.shape and not code.work.is_used_up:
        kept.keep_summary(name, now)
        if gain := RESOLUTION * (len(answers) - len(unsure)):
            to_pack(kept.shape, name, now, code.bodies, gain, code.work)
    return now.summary


def _is_unsure(code: Linked, path: str) -> bool:
    """Nothing is kept of such a file, since another call may well read it otherwise."""
    reading = code.reading(path)
    is_unread = reading is None or bool(reading.unread) or code.is_too_hard(path)
    return is_unread or code.data(path) in code.work.unsure


@once
def _digests(code: Linked) -> Mapping[str, str]:
    """The digest of each source. It is empty for one without a body, or one on which a reader has died."""
    code._read_first()
    fatal = containment().fatal
    return {
        path: "" if digest in fatal or (not data and code.data(path) is None) else short(digest)
        for (path, data), digest in zip(
            code.bodies.items(), map(digest_of, code.bodies.values()), strict=True
        )
    }


@once
def _pay_for_all(code: Linked) -> None:
    """Charges for reading and resolving each source, also where a summary spares that."""
    prices = _summary(code, _prices)
    with suppress(TooHardError):
        code.work.prepay({name: of_reading for name, of_reading, _ in prices.values()})
        code._prepay({path: of_links for path, (_, _, of_links) in prices.items()})


def _prices(code: Linked, path: str) -> list[Any]:
    """The name of the file's reading, the work of making it, and that of resolving its imports."""
    reading = code.reading(path)
    return [reading_name(path, _digests(code)[path]), reading.work if reading else 0, code.links(path).work]
