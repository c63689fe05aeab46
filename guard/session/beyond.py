"""Judges what a push changes beyond the App's own operations: its links, and the manifests below it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from posixpath import join

from ..engine.code import Topic
from ..engine.declared import rules_about
from ..keys.mask import mask
from ..model.change import Change, Operation
from ..model.request import Request
from ..model.tree import File
from ..model.verdict import Finding, Verdict
from ..sources.difference import MANIFEST, Difference

Judge = Callable[[Request], Verdict]


def with_links(verdict: Verdict, request: Request, source: Difference, judge: Judge) -> Verdict:
    """Holds the links and submodules that changed to the protected paths, as if they were files."""
    if not (paths := sorted(source.uncarried.keys() - source.changed.keys())):
        return verdict
    base = {path: File(b"") for path in paths if path in source.base}
    writes = [Operation("write", path, content="link") for path in paths]
    return _adding(verdict, judge(_instead(request, base, writes)), Topic.PROTECTED_FILE)


def with_manifests(verdict: Verdict, request: Request, source: Difference, judge: Judge) -> Verdict:
    """Asks for consent to the paths that the Apps in folders below open."""
    for folder, old, new in _manifests_below(source):
        write = Operation("write", MANIFEST, content=new)
        asked = replace(_instead(request, {}, [write]), live_manifest=old)
        verdict = _adding(verdict, judge(asked), Topic.OPENING, mask(folder))
    return verdict


def _manifests_below(source: Difference) -> Iterator[tuple[str, str, str]]:
    """Each folder whose manifest is written, with the text that it had and the text that it has."""
    if not any(path.endswith(f"/{MANIFEST}") for path in source.changed):
        return
    from ..sources.apps import find_apps

    for app in find_apps(source):
        if new := source.changed.get(join(app.folder, MANIFEST)):
            old = source.base.get(join(app.old_folder, MANIFEST), File())
            yield app.folder, _text(old), _text(new)


def _text(file: File) -> str:
    return (file.data or b"").decode(errors="replace")


def _instead(request: Request, base: dict[str, File], writes: list[Operation]) -> Request:
    """The same facts and flags, with other files."""
    assert isinstance(request.change, Change)
    return replace(request, change=replace(request.change, operations=writes), base_tree=base, history=None)


def _adding(verdict: Verdict, other: Verdict, topic: Topic, folder: str = "") -> Verdict:
    def moved(finding: Finding) -> Finding:
        return replace(finding, path=join(folder, finding.path), operation=None)

    refusals, warnings, waived = (
        [moved(each) for each in findings if each.rule in rules_about(topic)]
        for findings in (other.refusals, other.warnings, other.waived)
    )
    return replace(
        verdict,
        allowed=verdict.allowed and not refusals,
        refusals=[*verdict.refusals, *refusals],
        warnings=[*verdict.warnings, *warnings],
        waived=[*verdict.waived, *waived],
    )
