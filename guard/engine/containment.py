"""Lets a process that may be killed say which body it is reading, and leave out those that killed another."""

import hashlib
from collections.abc import Container, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar


class Containment:
    """Surrounds each reading of a body. This one, which a program without a pool has, does nothing.

    `fatal` has the digests of the bodies on which an earlier process died. They count as too hard to read.
    """

    fatal: Container[bytes] = ()

    def reading(self, digest: bytes) -> AbstractContextManager[None]:
        return nullcontext()


_CURRENT: ContextVar[Containment] = ContextVar("containment", default=Containment())  # noqa: B039
containment = _CURRENT.get


@contextmanager
def contained_by(chosen: Containment) -> Iterator[None]:
    token = _CURRENT.set(chosen)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def digest_of(data: bytes) -> bytes:
    """Names a body by its content, so that the two versions of an edited file are told apart."""
    return hashlib.sha256(data).digest()


def short(digest: bytes) -> str:
    """Half of a digest, as text. That still tells any two bodies apart."""
    return digest[:16].hex()


def is_fatal(data: bytes) -> bool:
    fatal = containment().fatal
    return bool(fatal) and digest_of(data) in fatal
