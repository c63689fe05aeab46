"""Finds a repository and runs git's plumbing in it. Nothing here writes to it, or reaches its remotes."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from subprocess import DEVNULL, PIPE

from ..model.errors import InputError
from ..model.frozen import frozen

_GIT = ("git", "--literal-pathspecs", "--no-replace-objects", "-c", "core.fsmonitor=false")
_SETTINGS = {
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, one file at a time. Older gits know only the second.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# As much as a pipe holds, so that one read makes room for git to go on.
_BUFFER = 2**16
FETCH_OBJECTS = (
    "In a partial clone, run `git fetch --refetch --no-filter origin`. Otherwise `git fsck` finds the damage."
)


@frozen(slots=True)
class Repository:
    """The folder in which git runs, and the environment that it gets."""

    top: Path
    env: Mapping[str, str] = field(repr=False)

    def start(self, *words: str, stdin: int = DEVNULL, stderr: int = PIPE) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                [*_GIT, *words],
                cwd=self.top,
                env=self.env,
                stdin=stdin,
                stdout=PIPE,
                stderr=stderr,
                bufsize=_BUFFER,
            )
        except OSError as error:
            raise InputError(
                f"git cannot be run in {self.top}: {error.strerror}.",
                "Install git (`apt-get install git`) and put it on PATH. `guard check --all` needs no git.",
            ) from None

    def attempt(self, *words: str, stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
        with self.start(*words, stdin=PIPE if stdin else DEVNULL) as process:
            out, said = process.communicate(stdin or None)
        return subprocess.CompletedProcess(words, process.returncode, out, said)

    def run(self, *words: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*words, stdin=stdin)
        if done.returncode:
            raise InputError(f"`git {words[0]}` failed: {_complaint(done.stderr)}.", FETCH_OBJECTS)
        return done.stdout

    def ask(self, *words: str) -> str | None:
        """Runs git and gives its one line of answer, or None if it fails."""
        done = self.attempt(*words)
        return None if done.returncode else os.fsdecode(done.stdout.removesuffix(b"\n"))


def find_repository(tree: str) -> tuple[Repository, str]:
    """Finds the repository around the App's folder, and the folder's path in it.

    The folder need not be checked out.
    """
    folder = Path(os.path.realpath(tree))
    env = {name: value for name, value in os.environ.items() if not name.endswith("_PATHSPECS")} | _SETTINGS
    for name in ("GIT_DIR", "GIT_WORK_TREE"):
        if env.get(name):
            env[name] = os.path.realpath(env[name])
    start = next(each for each in (folder, *folder.parents) if os.path.isdir(each))  # noqa: PTH112 - never raises
    repository = Repository(_top(_asked_from(start, env)), env)
    if not folder.is_relative_to(repository.top):
        raise InputError(
            f"{tree} is outside the repository at {repository.top}.",
            "Name a folder inside it with --tree DIR, or unset GIT_DIR and GIT_WORK_TREE.",
        )
    return repository, "/".join(folder.relative_to(repository.top).parts)


def _asked_from(start: Path, env: dict[str, str]) -> Repository:
    """Chooses the folder and the environment in which to ask git for the top of the repository.

    Under GIT_DIR alone, as a worktree's hooks have it, git takes any folder that it runs in for the top.
    """
    if "GIT_DIR" not in env or "GIT_WORK_TREE" in env:
        return Repository(start, env)
    unaided = Repository(start, {name: value for name, value in env.items() if name != "GIT_DIR"})
    same = unaided.ask("rev-parse", "--absolute-git-dir") == env["GIT_DIR"]
    return unaided if same else Repository(Path.cwd(), env)


def _top(near: Repository) -> Path:
    done = near.attempt("rev-parse", "--show-toplevel")
    if not done.returncode:
        return Path(os.fsdecode(done.stdout.removesuffix(b"\n")))
    said = _complaint(done.stderr)
    fix = "Run it in a checkout, or name one with --tree DIR. `guard check --all` needs no repository."
    if "dubious ownership" in said:
        owned = shlex.quote(said.partition("'")[2].removesuffix("'"))
        fix = f"If you trust its owner, run `git config --global --add safe.directory {owned}`."
    raise InputError(f"git cannot read {near.top}: {said}.", fix)


def _complaint(stderr: bytes) -> str:
    lines = stderr.decode(errors="backslashreplace").splitlines() or ["it gave no reason"]
    fatal = next((line for line in lines if line.startswith("fatal: ")), lines[0])
    return fatal.removeprefix("fatal: ").rstrip(".")
