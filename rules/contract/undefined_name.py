"""Names that code uses although they do not exist, or do not exist yet."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from guard import Code, Codebase, ContractRule, Finding, Level, Mend, NameFault, Proposal, Review, Source
from guard.engine.code import Reach

UNDEFINED_NAME = Code(
    "undefined_name",
    "Code uses a name that does not exist, or does not exist yet. That refuses where the Deploy surely runs "
    "or type-checks the line, or where nothing could supply it to a page. Otherwise it warns.",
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
_FIXES_BY_CLUE = {
    "lost_import": "Put back the import that the file had: `{statement}`.",
    "lost_definition": "Put back its definition, which the file had, or use the name that replaces it.",
    "defined_elsewhere": "Import it from {origin}, which defines it.",
    "imported_elsewhere": "Import it, as {origin} does: `{statement}`.",
}


class UndefinedName(ContractRule):
    """Every name exists when it is used.

    It refuses in what surely runs while Python, Node or Bun loads the App: the top level, class bodies,
    decorators, default values, evaluated annotations, the functions that those call, and Astro's static pages
    with the components that they surely render. Modules are followed in the order that they load, so an
    import cycle counts only if it takes a name too early. Where the build runs `tsc`, it also refuses a name
    that has lost or lacks its import. In a module that a page loads, it refuses a name that no global,
    element id, classic script or bundler's `define` could supply. Anywhere else it warns. Both are only for
    files that the Change writes. Code that makes names as it runs, or whose framework imports them by itself,
    gets no finding.
    """

    id = "undefined_name"
    reach = Reach.PACKAGES
    looks_closely = True
    codes = (UNDEFINED_NAME,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _findings(code, code.name_faults(code.sources))

    def survey_closely(self, code: Codebase, paths: Collection[str]) -> Iterator[Finding]:
        return _findings(code, code.name_faults(paths))

    def surveys(self, review: Review) -> tuple[Iterable[Finding], Iterable[Finding]]:
        before, after = review.before, review.after
        now = after.name_faults(review.changed, base=before)
        # How the base loads matters only if the result has a fault that may be an old one.
        was = before.name_faults(review.to_compare(each.path for each in now), with_loaded=bool(now))
        return list(_findings(before, was)), list(_findings(after, now))

    def mends(self, proposal: Proposal, findings: Sequence[Finding]) -> Iterator[Mend]:
        from guard.mends.names.forgotten import add_imports  # Only a refusal needs it.

        assert isinstance(proposal, Review)
        by_file: dict[str, dict[str, Finding]] = defaultdict(dict)
        for finding in findings:
            if finding.details["reason"] == "undefined":
                by_file[finding.path][finding.details["name"]] = finding
        for path, by_name in by_file.items():
            names, splices = add_imports(proposal.before, proposal.after, path, by_name)
            if splices:
                yield Mend([by_name[name] for name in sorted(names)], splices)


def _findings(code: Codebase, faults: Iterable[NameFault]) -> Iterator[Finding]:
    for fault in faults:
        what, fix = _WORDS[fault.reason]
        fix = _FIXES_BY_CLUE.get(fault.clue, fix)
        yield UNDEFINED_NAME.finding(
            f'The name "{fault.name}" {what.format(origin=fault.origin)}.',
            fix=fix.format(origin=fault.origin, statement=fault.statement),
            path=fault.path,
            subject=fault.name,
            source=Source(code.data(fault.path) or b"", fault.offset),
            quotes_app=True,
            fails=fault.fails or None,
            certain=None if fault.fails or fault.breaks_page else False,
            name=fault.name,
            reason=fault.reason,
        )
