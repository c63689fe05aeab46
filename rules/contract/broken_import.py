"""Imports of the App's own files that lead nowhere."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from guard import Code, Codebase, ContractRule, Finding, Level, Proposal, Review, Source, language_of
from guard.engine.code import Reach
from guard.forecast.deploy.rejections import Rejections

BROKEN_IMPORT = Code(
    "broken_import",
    "A file imports one of the App's own files that is not there. It is reported on the importer, whether or "
    "not the Change touches that.",
    relaxed=Level.WARN,
    forecasts=True,
    details={
        "specifier": "The import, as it is written.",
        "deleted": "The file that it led to, if the Change deletes that.",
        "other_case": "The file that it would lead to, but for upper and lower case.",
    },
    spoken=("broken import",),
    example={"change": {"operations": [{"op": "write", "path": "app.js", "content": 'import "./db.js";\n'}]}},
)


class BrokenImport(ContractRule):
    """Every import of one of the App's own files finds it.

    It follows tsconfig.json, the aliases of Vite, SvelteKit and Nuxt, workspace packages and Django's
    settings. What the Deploy loads must also suit its tool: Node needs a module's extension, and neither Node
    nor plain Vite reads the aliases in tsconfig.json. Build output, generated and ignored files, git
    submodules and computed aliases are unknown rather than broken, unless the Change deletes the file that
    they led to. An import in a `try` is never broken.
    """

    id = "broken_import"
    reach = Reach.IMPORTS
    codes = (BROKEN_IMPORT,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        yield from self._missing(code)
        yield from _rejected(code)

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before, after = review.before, review.after
        rejected = list(_rejected(after))
        # Following what the base loads takes time, and matters only if the Change may keep or mend a fault.
        may_mend = any(_specifiers(before, path) - _specifiers(after, path) for path in review.changed)
        old = _rejected(before) if rejected or may_mend else ()
        return [*self._missing(before), *old], [*self._missing(after), *rejected]

    def _missing(self, code: Codebase) -> Iterator[Finding]:
        for path in filter(code.unresolved, code.sources):
            # One finding for a module, however often it is imported and however many names are taken.
            missing = defaultdict(list)
            for edge in code.unresolved(path):
                if edge.is_missing:
                    missing[edge.subject].append(edge)
            for subject, same in missing.items():
                edge = same[0]
                deleted, other_case = edge.target.deleted, edge.target.other_case
                cause = f"{deleted}, which the Change deletes" if deleted else "no file of the App"
                loads = (load for each in same for load in code.loading.of_import(path, each.statement))
                # The compiler is content with declarations.
                errors = [
                    load.error for load in loads if not (load.loader.checks_types and edge.target.files)
                ]
                yield BROKEN_IMPORT.finding(
                    f'The import "{subject}" leads to {cause}.',
                    fix=_fix(deleted, other_case),
                    path=path,
                    subject=subject,
                    source=Source(code.data(path) or b"", edge.statement.offset),
                    quotes_app=True,
                    fails=min(errors, default=None),
                    certain=None if errors or edge.statement.form != "link" or _is_code(subject) else False,
                    specifier=subject,
                    deleted=deleted or None,
                    other_case=other_case or None,
                )

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        if isinstance(proposal, Review):
            is_new = partial(_is_another, proposal)
            yield from proposal.within_budget(
                lambda: proposal.compare(self.id, *self.surveys(proposal), is_new, self.likeness)
            )

    def likeness(self, finding: Finding) -> object:
        return _destination(finding)


def _specifiers(code: Codebase, path: str) -> set[str]:
    return {edge.statement.specifier for edge in code.edges(path)}


def _rejected(code: Codebase) -> Iterator[Finding]:
    """The imports that break a rule of the tool that loads their file."""
    for (path, subject), (edge, error, why, fix) in Rejections(code).find().items():
        yield BROKEN_IMPORT.finding(
            f'The import "{subject}" {why}.',
            fix=fix,
            path=path,
            subject=subject,
            source=Source(code.data(path) or b"", edge.statement.offset),
            quotes_app=True,
            fails=error,
            specifier=subject,
        )


def _destination(finding: Finding) -> str:
    """Where an import points: a file that moves has to spell a relative one anew."""
    specifier: str = finding.details["specifier"]
    if not (dots := len(specifier) - len(specifier.lstrip("."))):
        return f"/{specifier}"
    if (language := language_of(finding.path)) and language.name == "python":
        specifier = "../" * (dots - 1) + specifier[dots:].replace(".", "/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(finding.path), specifier))


def _is_another(review: Review, before: Finding, after: Finding) -> bool:
    """Whether an import that reads like an old one is new: neither its file nor other code moved with it."""
    if before.path == after.path:
        return False
    old, new = review.before.data(before.path) or b"", review.after.data(after.path) or b""
    review.after.spend((len(old) + len(new)) // 16)
    is_namesake = posixpath.basename(before.path) == posixpath.basename(after.path)
    if before.path not in review.after.files and (
        is_namesake or old.split() == new.split() or _destination(before) == _destination(after)
    ):
        return False
    lost = _lines(old) - _lines(review.after.data(before.path))
    gained = _lines(new) - _lines(review.before.data(after.path))
    specifier = before.details["specifier"].encode(errors="replace")
    return all(specifier in line for line in lost & gained)


def _lines(data: bytes | None) -> set[bytes]:
    """The lines that say more than a bracket does."""
    return {line for line in map(bytes.strip, (data or b"").splitlines()) if line.strip(b"{}()[];,")}


def _is_code(address: str) -> bool:
    """Whether a page links to a script or a style sheet. It still works without a picture or a font."""
    return address.partition("?")[0].endswith((".js", ".mjs", ".css"))


def _fix(deleted: str, other_case: str) -> str:
    if other_case:
        return f"Match the letter case of {other_case}: where the App runs, upper and lower case differ."
    if deleted:
        return f"Keep {deleted}, or correct or remove this import in the same Change."
    return "Correct the import, or write the file too. If the build makes it, list it in .gitignore."
