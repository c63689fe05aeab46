"""The calls on an App's memory."""

from .code import FromCode
from .history import History
from .notes import Notes
from .search import Search


class Memory(Notes, Search, FromCode, History):
    """Offers every call on an App's memory. proto/guard/v1/control.proto describes each one."""
