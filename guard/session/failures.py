"""Makes a failure safe to show: no key, of whichever kind, and no password."""

import re
from contextlib import suppress
from pathlib import Path, PurePath

from ..model.errors import GuardError
from ..sources.layout import POLICY, app_folder
from .options import Options


def explain(error: BaseException) -> GuardError:
    """Turns any failure into a masked error that is safe to show."""
    if isinstance(error, GuardError):
        try:
            from ..keys.mask import mask

            return type(error)(_without_passwords(mask(error.message)), mask(error.fix))
        except Exception as broken:
            error = broken
    import traceback

    # Not the error's own text: it may quote an App's file, or part of a key.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return GuardError(
        f"The guard stopped at {PurePath(frame.filename).name}:{frame.lineno}: {cause}.",
        "Take it as no verdict. If the cause is not on this machine, report it to the guard's maintainers.",
    )


def _without_passwords(message: str) -> str:
    """Hides the password of a store's URL, which a usage error quotes like any other word."""
    message = re.sub(r"(:/+[^:/\s]*:)(?!\d+[/\s]).*@", r"\1[password]@", message)
    return re.sub(r"(?i)(password=)('[^']*'|\S+)", r"\1[password]", message)


def hide_own_keys(options: Options) -> None:
    """Masks the kinds of --policy, or else of the App's guard.toml, for the rest of the command.

    It loads no plugin, and reads no pipe, which gives its policy only once.
    """
    # This also runs on the way to showing an error, which a policy that does not load must not replace.
    with suppress(Exception):
        folder = Path(options.tree) if options.tree else app_folder(Path.cwd())
        path = Path(options.policy or folder / POLICY)
        if (path.is_file() or path.is_dir()) and (options.policy or not path.is_symlink()):
            from ..control.own_keys import PolicyKeys
            from ..engine.policy import Policy, load_around_mistakes
            from ..keys.mask import put_in_force

            put_in_force(PolicyKeys(load_around_mistakes(path, Policy())).of_every_app())
