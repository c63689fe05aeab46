"""Names that are imported from one of the App's own modules, which does not have them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from guard import Code, Codebase, Finding, Lack, Level, Mend, Proposal, Review, Source
from guard.contract.file_rule import FileRule
from guard.engine.code import Reach
from guard.syntax.work import PARSE, RESOLUTION, spend
from guard.text.words import closest

# Finding the nearest name is slow, so it is done only for a file's first findings, among so many names.
_ADVISED = 20
_COMPARED = 500
_SHOWN = 8

MISSING_EXPORT = Code(
    "missing_export",
    "A file imports a name that one of the App's own modules does not have, or the start command serves one. "
    "It is reported on the importer, whether or not the Change touches that. It only warns where the tool "
    "drops the import, as it does a type's, and where a `require` gives an `undefined` that may do no harm.",
    relaxed=Level.WARN,
    forecasts=True,
    details={
        "name": "The name that is missing. A default export's is `default`.",
        "module": "The file that lacks it.",
    },
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "shop.js", "content": "export const prices = [5];\n"},
                {
                    "op": "write",
                    "path": "app.js",
                    "content": 'import { price } from "./shop.js";\nprice();\n',
                },
            ]
        }
    },
)


class MissingExport(FileRule):
    """Every name that is imported from one of the App's own modules is there.

    It follows `export *`, plain CommonJS, and Python's `*` and `__all__`. A module that may make names as it
    runs, passes on a package's, is generated, or has a `.d.ts` file is taken to have every name.
    """

    id = "missing_export"
    reach = Reach.IMPORTS
    codes = (MISSING_EXPORT,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return self._examine_all(code, code.exports.doubtful(code.sources))

    def suspects(self, code: Codebase) -> Iterable[str]:
        return code.exports.doubtful(code.loading.files)

    def affected(self, review: Review) -> Iterable[str]:
        return review.after.exports.takers(review.written)

    def examine(self, code: Codebase, path: str) -> Iterator[Finding]:
        if code.reading(path) is None:
            return
        for count, lack in enumerate(code.exports.lacks(path)):
            spend(RESOLUTION)
            if count < _ADVISED:
                spend(PARSE, sum(map(len, lack.offered)))
            yield MISSING_EXPORT.finding(
                _message(lack),
                fix=_fix(lack) + (_advice(lack) if count < _ADVISED and lack.why == "absent" else ""),
                path=path,
                subject=f"{lack.specifier}\0{lack.name}",
                source=Source(code.data(path) or b"", lack.offset),
                quotes_app=True,
                fails=lack.fails,
                certain=None if lack.certain else False,
                name=lack.name,
                module=lack.module,
            )

    def mends(self, proposal: Proposal, findings: Sequence[Finding]) -> Iterator[Mend]:
        from guard.mends.names.missing import MissingNames  # Only a refusal needs it.

        assert isinstance(proposal, Review)
        missing = MissingNames(proposal.before, proposal.after)
        for finding in findings:
            name, module = finding.details["name"], finding.details["module"]
            meant, splices = missing.mend(finding.path, module, name)
            if splices:
                yield Mend([finding], splices, _take_instead(meant, module) if meant != name else "")
                continue
            home, splices = missing.follow(finding.path, module, name)
            if splices:
                yield Mend([finding], splices, _take_instead(name, home))

    def likeness(self, finding: Finding) -> object:
        """The name and the module's own name, which last when the module moves."""
        return finding.details["name"], finding.details["module"].rpartition("/")[2].partition(".")[0]


def _message(lack: Lack) -> str:
    if not lack.specifier:
        return f"The start command serves `{lack.name}` from {lack.module}, which does not define it."
    if lack.why == "type":
        return f"`{lack.name}` is only a type in {lack.module}, and the tool looks for a value of that name."
    if lack.why == "commonjs":
        return f"Node cannot find `{lack.name}` in {lack.module}, which is CommonJS, without running it."
    if lack.name == "default":
        return f"{lack.module} has no default export, and this file imports one."
    return f"`{lack.name}` is imported from {lack.module}, which does not have it."


def _fix(lack: Lack) -> str:
    name, module = lack.name, lack.module
    if lack.why == "type":
        return f"Mark it as a type: write `type {name}` between the braces."
    if lack.why == "commonjs":
        return f"Import the default export of {module}, and take `{name}` from that."
    taker = "the start command" if not lack.specifier else "the import"
    if module.endswith(".py"):
        return f"Define `{name}` at the top level of {module}, or correct {taker}."
    return f"Export `{name}` from {module}, or correct {taker}."


def _take_instead(meant: str, module: str) -> str:
    export = "the default export" if meant == "default" else f"`{meant}`"
    return f"Take {export} from {module} instead."


def _advice(lack: Lack) -> str:
    """A sentence on the names that the module does have."""
    if nearest := _nearest(lack):
        return f" The nearest name that it has is `{nearest}`."
    if "default" in lack.offered and not lack.module.endswith(".py"):
        return " It has a default export, which is imported without braces."
    public = sorted(each for each in lack.offered if not each.startswith("_"))
    more = " and more" if public[_SHOWN:] else ""
    return f" It has {', '.join(f'`{each}`' for each in public[:_SHOWN]) or 'no names'}{more}."


def _nearest(lack: Lack) -> str:
    short = (name for name in sorted(lack.offered) if len(name) < 100 and name != "default")
    meant = closest(lack.name, islice(short, _COMPARED)) if lack.name != "default" else None
    return meant or ""
