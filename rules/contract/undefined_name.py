"""Names that code uses although they do not exist, or do not exist yet."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, NameFault, Review, Source
from guard.engine.code import Reach

UNDEFINED_NAME = Code(
    "undefined_name",
    "Code uses a name that does not exist, or does not exist yet. That refuses where the Deploy surely runs "
    "or type-checks the line, and otherwise warns.",
    relaxed=Level.WARN,
    forecasts=True,
    details={
        "name": "The name.",
        "reason": "`undefined`, `early` (it is defined further down), `typing` (it is imported only for type "
        "checkers), `cycle` (its module is still loading), `commonjs` or `browser` (only those have it).",
    },
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "package.json", "content": '{"scripts": {"start": "node app.js"}}'},
                {"op": "write", "path": "app.js", "content": "const app = express();\n"},
            ]
        }
    },
)

_WORDS = {
    "undefined": (
        "is used, and nothing defines or imports it",
        "Import or define it, or correct its spelling.",
    ),
    "early": ("is used before the line that defines it has run", "Move its definition above this use."),
    "typing": (
        "is imported only under `if TYPE_CHECKING:`, and Python evaluates it here",
        "Put the annotation in quotes, or move the import out of that block.",
    ),
    "cycle": (
        "is taken from {origin} before it exists, because that file is still waiting for this one to load",
        "Move it from {origin} to a file that both import, or import and use it only inside a function.",
    ),
    "commonjs": (
        "does not exist in an ES module, and Node loads this file as one",
        "Write `import` for `require`, `export` for `module.exports`, `import.meta.dirname` for "
        "`__dirname` and `import.meta.filename` for `__filename`.",
    ),
    "browser": (
        "is used as the server or the build runs this file, and only a browser has it",
        "Import or define it, or move this code to a script that the page loads.",
    ),
}
_IMPORT = re.compile(
    rb"^from [\w.]++ import (?:\([^()]*+\)|[^\n#]*+)|^import [^;'\"]{1,500}? from ['\"][^'\"\n]*+['\"]"
    rb"|^import [\w., ]++\r?$|^(?:const|let|var) [^=;]{1,500}+= require\([^()\n]*+\)",
    re.MULTILINE,
)
_SPECIFIER = re.compile(r"""^from \S+|['"].*""")
_MAX_HINTS = 20


class UndefinedName(ContractRule):
    """Every name exists when it is used.

    It refuses in what surely runs while Python, Node or Bun loads the App: the top level, class bodies,
    decorators, default values, evaluated annotations, the functions that those call, and Astro's static pages
    with the components that they surely render. Modules are followed in the order that they load, so an
    import cycle counts only if it takes a name too early. Where the build runs `tsc`, it also refuses a name
    that has lost or lacks its import. Anywhere else it warns, and only in the files that the Change writes.
    Code that makes names as it runs, or whose framework imports them by itself, gets no finding.
    """

    id = "undefined_name"
    reach = Reach.PACKAGES
    codes = (UNDEFINED_NAME,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _findings(code, code, code.name_faults(code.sources))

    def surveys(self, review: Review) -> tuple[Iterable[Finding], Iterable[Finding]]:
        before, after = review.before, review.after
        now = after.name_faults(review.changed)
        # How the base loads matters only if the result has a fault that may be an old one.
        was = before.name_faults(review.changed, with_loaded=bool(now))
        return list(_findings(before, before, was)), list(_findings(after, before, now))

    def is_worse(self, before: Finding, after: Finding) -> bool:
        return "fails" in after.details and "fails" not in before.details


def _findings(code: Codebase, base: Codebase, faults: Iterable[NameFault]) -> Iterator[Finding]:
    for count, fault in enumerate(faults):
        what, fix = (words.format(origin=fault.origin) for words in _WORDS[fault.reason])
        fails = fault.fails
        if fault.reason == "undefined" and count < _MAX_HINTS:
            hint = _hint(code, base, fault)
            fix = hint or fix
            # A package may declare any global to the compiler, but hardly one that the App has as its own.
            is_own = hint or re.match("use[A-Z]", fault.name)
            if is_own and any(load.tool == "tsc" for load in code.loading.of(fault.path)):
                fails = "build_failed"
        yield UNDEFINED_NAME.finding(
            f'The name "{fault.name}" {what}.',
            fix=fix,
            path=fault.path,
            subject=fault.name,
            source=Source(code.data(fault.path) or b"", fault.offset),
            quotes_app=True,
            fails=fails or None,
            certain=None if fails else False,
            name=fault.name,
            reason=fault.reason,
        )


def _hint(code: Codebase, base: Codebase, fault: NameFault) -> str:
    """Says where the name is likely to come from. It is empty if the App gives no clue."""
    name, is_python = fault.name, fault.path.endswith(".py")
    code.spend(len(base.data(fault.path) or b"") // 16)
    if line := _import_of(base.data(fault.path) or b"", name):
        return f"Put back the import that the file had: `{line}`."
    if name.encode() in _defined(base.data(fault.path) or b""):
        return "Put back its definition, which the file had, or use the name that replaces it."
    for path in code.sources:
        data = code.data(path) or b""
        if path == fault.path or path.endswith(".py") != is_python or name.encode() not in data:
            continue
        code.spend(len(data) // 4)
        if name.encode() in _defined(data, only_exports=not is_python):
            return f"Import it from {path}, which defines it."
        line = _import_of(data, name)
        is_relative = re.search(r"""from \.|['"]\.""", line)
        if line and (not is_relative or posixpath.dirname(path) == posixpath.dirname(fault.path)):
            return f"Import it, as {path} does: `{line}`."
    return ""


def _import_of(data: bytes, name: str) -> str:
    for statement in _IMPORT.findall(data):
        line = " ".join(statement.decode(errors="replace").split())
        if len(line) < 200 and name in re.findall(r"[\w$]++(?! as )", _SPECIFIER.sub("", line)):
            return line
    return ""


def _defined(data: bytes, only_exports: bool = False) -> list[bytes]:
    """The names that a file's unindented lines define."""
    start = rb"^export (?:default )?" if only_exports else rb"^(?:export )?(?:default )?"
    found = re.findall(
        start + rb"(?:(?:async )?(?:def|function|class|const|let) ([\w$]++)|(\w++) = )", data, re.M
    )
    return [first or second for first, second in found]
