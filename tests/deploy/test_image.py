"""The Dockerfile's own commands, run without an engine: /opt is a temporary folder, and Python is ours."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pathspec
import pytest
import yaml

from guard import Client
from guard.testing import codes, request, write
from tests.support.command import ROOT
from tests.support.keys import STRIPE
from tests.support.rehearsals import change, needs_sandbox
from tests.support.server import start
from tests.support.wheelhouse import lend_bytecode


def stages(prefix):
    """The last two stages of one of the Dockerfiles."""
    text = (ROOT / f"deploy/{prefix}Dockerfile").read_text("utf-8").replace("\\\n", "")
    return re.split(r"^FROM .*", text, flags=re.MULTILINE)[-2:]


def instructions(stage, name):
    return re.findall(rf"^{name} (.*)", stage, re.MULTILINE)


def copy_context(to):
    """What .dockerignore lets through. It is a list of what to keep, less some patterns."""
    everything, *lines = re.findall(r"^[^#\n].*", (ROOT / ".dockerignore").read_text("utf-8"), re.MULTILINE)
    assert everything == "*"
    ignored = pathspec.GitIgnoreSpec.from_lines(line for line in lines if not line.startswith("!"))
    for kept in (ROOT / line[1:] for line in lines if line.startswith("!")):
        for file in filter(Path.is_file, [kept, *kept.rglob("*")]):
            if not ignored.match_file(path := file.relative_to(ROOT)):
                (to / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, to / path)


@contextmanager
def serving(prefix, tmp_path, pip_variables, path=os.defpath):
    """A client of what the build installs, started from the entry point."""
    build, final = stages(prefix)

    def moved(text):
        return re.sub("/(opt|var)/", rf"{tmp_path}\g<0>", text).replace("0.0.0.0:50051", "127.0.0.1:0")

    source = tmp_path / "src"
    assert instructions(build, "COPY") == [". ."]
    copy_context(source)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    builder = {**env, "PATH": f"{Path(sys.executable).parent}:{os.defpath}", **pip_variables}
    for command in instructions(build, "RUN"):
        subprocess.run(["sh", "-c", moved(command)], cwd=source, env=builder, check=True)
    shutil.rmtree(source)
    lend_bytecode(tmp_path / "opt/guard")

    assert instructions(final, "COPY")[-1] == "--from=build /opt/guard /opt/guard"
    env.update(moved(line).replace("$PATH", path).split("=") for line in instructions(final, "ENV"))
    [entry], [words] = instructions(final, "ENTRYPOINT"), instructions(final, "CMD")
    with start(json.loads(entry) + json.loads(words), env) as server, Client(server.address) as client:
        yield client
    assert server.process.returncode == 0


def test_what_the_build_installs_serves_from_the_entry_point(tmp_path, pip_variables):
    with serving("", tmp_path, pip_variables) as client:
        assert codes(client.check(request(write("pay.ts", STRIPE))).verdict.refusals) == ["secret_in_code"]


@needs_sandbox
def test_the_second_image_rehearses_from_its_entry_point(tmp_path, pip_variables):
    with serving("rehearsing.", tmp_path, pip_variables, os.environ["PATH"]) as client:
        answer = client.control.verify(change(write("notes.txt", "A note.")), rehearse=True)
    assert answer.deploy.rehearsal.outcome == "live", answer.deploy.rehearsal.reason


@pytest.mark.parametrize("prefix", ["", "rehearsing."], ids=["checking", "rehearsing"])
def test_the_last_stage_runs_as_the_pods_user(prefix):
    _, final = stages(prefix)
    objects = yaml.safe_load_all((ROOT / f"deploy/{prefix}kubernetes.yaml").read_text("utf-8"))
    [pod] = (each["spec"]["template"]["spec"] for each in objects if each["kind"] == "Deployment")
    user, group = pod["securityContext"]["runAsUser"], pod["securityContext"]["runAsGroup"]
    assert user != 0
    assert instructions(final, "USER") == [f"{user}:{group}"]


def test_the_first_images_last_stage_holds_only_the_guard():
    _, final = stages("")
    assert (instructions(final, "RUN"), len(instructions(final, "COPY"))) == ([], 1)
