"""esbuild, as a step of a build: https://esbuild.github.io/api/."""

import posixpath
from dataclasses import replace

from ..model.lazy import lazy_regex
from ..project.layout import join, parent
from ..project.shell import flag_value
from ..syntax.javascript.language import TYPED_SUFFIXES
from .framework import SCRIPT, Build, Program
from .loader import RUN_FORMS, Loader, MissingExport

# None of these flags changes how one of the App's own files is found or read.
_PLAIN_FLAG = lazy_regex(
    r"--(?:bundle|minify[\w-]*|keep-names|splitting|sourcemap(?:=.*)?|external:[\w@][\w@/.-]*"
    r"|(?:platform|format|target|packages|outdir|outfile|log-level)=.*)"
)
_ENTRY = lazy_regex(rf"[\w./-]+{SCRIPT}")

_BUNDLER = Loader("esbuild", RUN_FORMS, missing_export=MissingExport.FAILS_IF_USED, bundles=True)
_BUNDLER_OF_OWN_FILES = replace(_BUNDLER, leaves_packages=True)
# Without `--bundle`, it reads only the files that it is given.
_COMPILER = Loader("esbuild", frozenset())


def _build(build: Build) -> bool:
    step, files = build.step, build.project.files
    flags = [word for word in step.words if word.startswith("-")]
    if not all(map(_PLAIN_FLAG.fullmatch, flags)) or not all(map(_ENTRY.fullmatch, step.operands)):
        return False
    entries = [join(step.folder, name) for name in step.operands]
    absent = [path for path in entries if path not in files]
    # An earlier step may write JavaScript anywhere, and TypeScript into a folder of its own.
    folders = set(map(parent, files)) if absent else set()
    build.missing += (path for path in absent if path.endswith(TYPED_SUFFIXES) and parent(path) in folders)
    if "--bundle" not in flags:
        build.add(entries, _COMPILER)
    else:
        has_externals = any(flag.startswith(("--packages=external", "--external:")) for flag in flags)
        build.add(entries, _BUNDLER_OF_OWN_FILES if has_externals else _BUNDLER)
        if len(entries) == 1 and (output := _output(flags, entries[0])):
            build.outputs[join(step.folder, output)] = entries[0]
    return bool(entries) and all(path in build.missing for path in absent)


def _output(flags: list[str], entry: str) -> str:
    """The file to which the only entry is written. It is empty if the bundle is printed."""
    if folder := flag_value(flags, ["--outdir"]):
        return join(folder, posixpath.splitext(posixpath.basename(entry))[0] + ".js")
    return flag_value(flags, ["--outfile"])


PROGRAM = Program(("esbuild",), builds=_build)
