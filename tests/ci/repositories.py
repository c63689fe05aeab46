"""Real repositories, and checkouts of them as a CI runner makes them."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from tests.support.command import ROOT, Done
from tests.support.git import git, lay

ZEROS = "0" * 40
MANIFEST = 'name = "crm"\npublic_paths = ["/health"]\n'
OPENED = MANIFEST.replace('"/health"', '"/health", "/admin"')
# Each is a name that git accepts. A shell that expanded one would make the file `ran`.
HOSTILE = ("$(touch${IFS}ran)", "a\";touch${IFS}ran;'`touch${IFS}ran`", "--upload-pack=touch${IFS}ran")
ENVIRONMENT = {
    **{name: text for name, text in os.environ.items() if not name.startswith(("GIT", "CI_", "PYTHON"))},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.com" for who in ("AUTHOR", "COMMITTER")},
}


def environment(variables):
    given = {"GUARD_CACHE": os.environ["GUARD_CACHE"], **variables}
    return ENVIRONMENT | {name: str(value) for name, value in given.items()}


def example(word):
    """The first YAML example in the manual's page on CI that has this word."""
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.DOTALL)
    return yaml.safe_load(next(block for block in blocks if word in block))


@dataclass(frozen=True)
class Repository:
    path: Path

    @classmethod
    def create(cls, path):
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        path.mkdir()
        cls(path).git("init", "--initial-branch=main", "--template=")
        return cls(path)

    def run(self, *command, **variables):
        env = environment(variables)
        done = subprocess.run(command, cwd=self.path, env=env, capture_output=True, text=True)
        return Done(done.returncode, done.stdout, done.stderr)

    def git(self, *words):
        return git(self.path, *words)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def write(self, files):
        lay(self.path, files)

    def stage(self, files):
        self.write(files)
        self.git("add", ".")

    def commit(self, files, *flags):
        self.stage(files)
        self.git("commit", "--allow-empty", "--message=Change the App", *flags)
        return self.head

    def branch(self, name, start="HEAD"):
        """Starts a branch, by plumbing, which takes any name."""
        self.git("update-ref", f"refs/heads/{name}", start)
        self.git("symbolic-ref", "HEAD", f"refs/heads/{name}")
        self.git("reset", "--hard")

    def checkout(self, commit, shallow=True, sparse=None, without="blob:none"):
        """A detached checkout over file://, of that commit alone or with every branch.

        With `sparse` it is a partial clone, which has only that folder's files.
        """
        work = Repository.create(self.path.with_name(f"work{len(list(self.path.parent.iterdir()))}"))
        work.git("remote", "add", "origin", self.path.as_uri())
        wanted = [commit, "--depth=1" if shallow else "+refs/heads/*:refs/remotes/origin/*"]
        if sparse:
            self.git("config", "uploadpack.allowFilter", "true")
            work.git("sparse-checkout", "set", sparse)
            wanted.append(f"--filter={without}")
        work.git("fetch", "origin", *wanted)
        work.git("checkout", "--detach", commit)
        return work
