"""The flags of the commands that an agent works through.

They say where and as whom, which no model chooses.
"""

from argparse import ArgumentParser

from ..session import judging
from . import control

# What the pre-flight's functions read, and these commands do not offer.
_UNSET = ("base", "description", "approval", "facts", "live_manifest", "as_change", "git")


def add_arguments(parser: ArgumentParser) -> None:
    control.add_store_arguments(parser)
    control.add_strictness_argument(parser)
    about = "the Owner agrees to the paths that the files on disk open"
    parser.add_argument("--allow-public", action="store_true", default=None, help=about)
    judging.add_arguments(parser)
    parser.set_defaults(**dict.fromkeys(_UNSET))
