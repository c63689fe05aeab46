"""What a person or an agent asks for. All of it is untrusted."""

from collections.abc import Sequence
from dataclasses import fields

from .frozen import frozen


@frozen(slots=True)
class Operation:
    """A write, an edit or a delete, flat as `basemodo change` takes it. None means absent."""

    op: str
    path: str
    content: str | None = None
    base64: str | None = None
    executable: bool | None = None
    passage: str | None = None
    replacement: str | None = None

    @property
    def size(self) -> int:
        """The number of bytes that the operation brings, as the limits count them."""
        return self.written_size + (_utf8_size(self.passage) if self.passage else 0)

    @property
    def written_size(self) -> int:
        """The number of bytes that the operation puts into its file."""
        size = _utf8_size(self.content) if self.content else 0
        size += _utf8_size(self.replacement) if self.replacement else 0
        return size + (_decoded_size(self.base64) if self.base64 else 0)

    def to_dict(self) -> dict[str, str | bool]:
        """Gives the operation's JSON form, without the fields that are absent."""
        return {name: value for name in _FIELDS if (value := getattr(self, name)) is not None}


_FIELDS = [field.name for field in fields(Operation)]


@frozen(slots=True)
class MalformedOperation(Operation):
    """JSON that is no operation. It holds its place in the list, so that the others are still judged."""

    mistake: str = ""


@frozen(slots=True)
class Change:
    """The arguments of `basemodo change`."""

    operations: Sequence[Operation] = ()
    description: str = ""
    base: str = ""
    approval: str = ""
    allow_public: bool = False


def _utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


def _decoded_size(text: str) -> int:
    return (len(text) - sum(map(text.count, "\r\n="))) * 3 // 4
