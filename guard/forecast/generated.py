"""Tells whether a Deploy may write a file that an ignore file keeps out of the upload."""

import re
from posixpath import basename

from ..imports.graph import Graph
from ..model.lazy import lazy_regex
from ..project.package_json import PACKAGE_JSON
from ..project.project import once
from ..project.roles import is_test
from ..project.shell import Step
from ..syntax.work import LOAD, spend
from ..tools.commands import program_named
from .deploy.loading import loading_of

_INSTALL_HOOK = lazy_regex(rb'"(?:(?:pre|post)?install|prepare)"\s*+:')
_SETTINGS = lazy_regex(r"\.config\.|(?:package|config[^/]*)\.json$|\.(?:toml|ya?ml|prisma)$")
_WRITES = lazy_regex(
    rb"\b(?:(?:write|output|copy)File|createWriteStream|[A-Z]\w*+\.write|write_(?:text|bytes)|shutil\.copy"
    rb"""|(?:cp|exec|spawn)Sync|subprocess)|\bopen\([^\n]{0,200}?["'][wx]b?["']"""
)


@once
def may_be_generated(code: Graph, wanted: str, ignored: str) -> bool:
    """Whether anything may write the file at `wanted`. `ignored` is that, or the folder that is left out.

    A step that is not understood may, as may a tool whose settings name the place, or code that writes files
    and names this one.
    """
    loading = loading_of(code)
    if "setup.py" in code.files or not all(map(_only_builds, [*loading.build, *loading.start[:-1]])):
        return True
    name = basename(wanted).lstrip(".").partition(".")[0]
    in_string = re.compile(rb"""["'`/]%b["'`./]""" % re.escape(name.encode(errors="replace")))
    for path in code.files:
        is_settings = _SETTINGS.search(path) and "-lock." not in path
        if not is_settings and (code.reading(path) is None or is_test(path)):
            continue
        data = code.data(path) or b""
        spend(LOAD, len(data))
        if is_settings and (code.data(path) is None or _names(data, ignored) or _names(data, name)):
            return True
        if path.endswith(PACKAGE_JSON) and _INSTALL_HOOK.search(data):
            return True
        if in_string.search(data) and _WRITES.search(data):
            return True
    return False


def _only_builds(step: Step) -> bool:
    """Whether it is a known bundler, compiler or run of tests, none of which writes source unless told to."""
    program = program_named(step.program)
    # A program with a loader of its own runs whichever script it is given.
    return bool(program and ((program.builds and not program.loader) or step.subcommand == "test"))


def _names(data: bytes, name: str) -> bool:
    return re.search(rb"(?<![\w-])%b(?![\w-])" % re.escape(name.encode(errors="replace")), data) is not None
