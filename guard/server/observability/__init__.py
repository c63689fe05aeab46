"""What an operator sees of a server: the decision log, metrics and traces."""

from .watcher import Watcher
from .watching import Watching

__all__ = ["Watcher", "Watching"]
