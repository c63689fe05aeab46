"""Finds the damaged files that no grammar rejects, and says whether the Deploy fails for one."""

import re

from ..imports.graph import Graph
from ..project.roles import is_lock_file, is_test
from ..syntax.damage import FIXTURE, damage_in, escaped_breaks
from ..syntax.reading import SyntaxFault
from ..syntax.table import language_of
from ..syntax.web.language import COMPONENTS, HTML, STYLES
from ..syntax.work import LOAD, spend
from ..text.encoding import OPTIONAL_BOM
from .deploy.load import DeployError
from .deploy.loading import loading_of
from .deploy.recipe import recipe_of
from .processes import processes

_WITHOUT_GRAMMAR = (None, HTML, *STYLES, *COMPONENTS)
_BINARY_WITHIN = 8000
_BLANK = re.compile(OPTIONAL_BOM + rb"\s*+")
_ONE_COMMENT = re.compile(OPTIONAL_BOM + rb"\s*+(?://|#)[^\n]*+\s*+")
# A piece of a page may be emptied on purpose.
_PIECE = re.compile(r"(?:^|/)(?:_|(?:partials|includes|fragments|components|snippets)/)")


def damage_of(code: Graph, path: str) -> SyntaxFault | None:
    """The damage in a file, unless the check of its syntax or of lock files reports that."""
    data = code.data(path)
    if not data or b"\0" in data[:_BINARY_WITHIN] or is_lock_file(path):
        return None
    if language_of(path) in _WITHOUT_GRAMMAR:
        spend(LOAD, len(data))
        found = damage_in(path, data)
    else:
        # A script whose first line is a comment parses even with its line breaks escaped.
        found = escaped_breaks(data) if _ONE_COMMENT.fullmatch(data) and not FIXTURE.search(path) else None
    reading = code.reading(path) if found else None
    return None if reading and reading.fault else found


def is_blank(data: bytes | None) -> bool:
    return data is not None and bool(_BLANK.fullmatch(data))


def is_entry_or_page(code: Graph, path: str) -> bool:
    """Whether it is a page, a page's own script, or a file from which a command or a framework sets out."""
    if language_of(path) is HTML:
        return not (_PIECE.search(path) or FIXTURE.search(path))
    if is_test(path) or path.endswith("__init__.py"):
        return False
    entries = {entry for entry, load in loading_of(code).entries if not load.loader.checks_types}
    entries.update(file for process in processes(code) for file in process.named.values() if file)
    pages = [entry for entry in entries if language_of(entry) is HTML]
    is_script = language_of(path) not in (None, *STYLES)
    return is_script and (path in entries or any(path in code.imports(page) for page in pages))


def failure_of(code: Graph, path: str) -> DeployError | None:
    """How the Deploy ends because this file is damaged or empty. None if it may succeed."""
    if path == "Dockerfile" and recipe_of(code).runtime == "dockerfile":
        # Damage further down may lie in an instruction that takes any text.
        return DeployError.BUILD_FAILED if (code.data(path) or b"").startswith(b"```") else None
    loading = loading_of(code)
    started = [(entry, load) for entry, load in loading.entries if load.error is DeployError.WEB_EXITED]
    if len(loading.start) != 1 or [entry for entry, _ in started] != [path]:
        return None
    # A script with no code ends at once, unless a server or a watcher runs it.
    step = loading.start[0]
    is_direct = step.program.rstrip("0123456789.") == started[0][1].loader.name
    has_options = any(word.startswith("-") for word in step.words)
    return DeployError.WEB_EXITED if is_direct and not has_options else None
