"""What an operator sees of a server: the decision log, metrics and traces."""

from .outputs import Observability
from .recorder import Recorder

__all__ = ["Observability", "Recorder"]
