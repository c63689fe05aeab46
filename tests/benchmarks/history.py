"""Verifies each of an App's last commits against its parent, as a push.

Published commits nearly always deploy, so each contract refusal and each forecast is worth reading. Each is
printed once, at the oldest commit that has it.
"""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from itertools import compress, pairwise
from pathlib import Path

from guard import Control, File, Finding, Guard, Operation
from guard.engine.loading import load_contract
from guard.sources.objects import SUBMODULE, list_tree, read_files
from guard.sources.repository import Repository
from guard.testing import delete, request, write
from tests.benchmarks.table import print_table

CONTRACT_CODES = {code.name for rule in load_contract() for code in rule.codes}
HEADINGS = ("Commits", "Not verified", "Refused", "Forecast to fail")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.history", description=__doc__)
    parser.add_argument(
        "apps", nargs="+", metavar="GIT_DIR[:FOLDER]", help="FOLDER is the App's, if not the top"
    )
    parser.add_argument("--commits", type=int, default=50, help="how many first-parent commits (50)")
    parser.add_argument(
        "--without", metavar="PATH", help="a file to leave out, such as a Dockerfile, which hides the build"
    )
    arguments = parser.parse_args()
    counts = {app: replay(app, arguments.commits, arguments.without) for app in arguments.apps}
    counts["all"] = sum(counts.values(), Counter())
    print()
    print_table([{"App": app, **{key: str(count[key]) for key in HEADINGS}} for app, count in counts.items()])


def replay(app: str, commits: int, without: str | None = None) -> Counter[str]:
    """Prints what was found, and counts commits. One that leaves the App's folder alone is not counted."""
    control, count, seen = Control(Guard()), Counter(), set()
    print(app, flush=True)
    for (_, before), (commit, after) in pairwise(_trees(app, commits + 1, without)):
        if not (operations := _operations(before, after)):
            continue
        answer = control.verify(request(*operations, base_tree=before, preflight=True, push=True))
        refusals = [found for found in answer.verdict.refusals if found.code in CONTRACT_CODES]
        unapplied = any(each.startswith("Everything") for each in answer.deploy.unchecked)
        count.update(compress(HEADINGS, (True, unapplied, refusals, answer.deploy.forecast)))
        for kind, findings in (("refused", refusals), ("forecast", answer.deploy.causes)):
            for found in findings:
                if (key := (kind, found.code, found.path, found.message)) not in seen:
                    seen.add(key)
                    print(f"  {commit[:10]} {kind} {_line(found)}", flush=True)
    return count


def _trees(app: str, commits: int, without: str | None) -> Iterator[tuple[str, dict[str, File]]]:
    """Yields each commit and the App's files in it, oldest first. A file is read only when it changes."""
    git_dir, _, folder = app.partition(":")
    repository, files = Repository(Path(git_dir), os.environ), {}
    listed = repository.run("rev-list", "--first-parent", "--reverse", f"--max-count={commits}", "HEAD")
    for commit in listed.decode().split():
        entries = list_tree(repository, commit, folder.strip("/"))
        entries = {
            path: entry for path, entry in entries.items() if entry.mode != SUBMODULE and path != without
        }
        unread = list(set(entries.values()) - files.keys())
        files.update(zip(unread, read_files(repository, unread), strict=True))
        yield commit, {path: files[entry] for path, entry in entries.items()}


def _operations(before: dict[str, File], after: dict[str, File]) -> list[Operation]:
    changed = {path: file for path, file in after.items() if file != before.get(path) and not file.symlink}
    writes = [write(path, file.data, executable=file.executable) for path, file in changed.items()]
    return [*(delete(path) for path in before if path not in after), *writes]


def _line(found: Finding) -> str:
    return f"{found.code} {found.path}:{found.line} {found.message}"


if __name__ == "__main__":
    main()
