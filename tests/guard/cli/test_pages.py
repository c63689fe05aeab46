"""The commands and the program in the manual give the output that it shows."""

import re
import shlex

import pytest

from tests.support.command import ROOT, guard

PAGES = "".join(
    (ROOT / page).read_text("utf-8")
    for page in (
        "README.md",
        "docs/command.md",
        "docs/reports.md",
        "docs/change-control.md",
        "docs/forecast.md",
        "docs/mending.md",
        "docs/policy.md",
    )
)
SESSIONS = re.findall(r"```console\n\$ guard (.*)\n((?s:.*?))```", PAGES)
PROGRAMS = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", PAGES, re.DOTALL)


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_a_command_prints_what_is_shown(command, shown):
    done = guard(*shlex.split(command))
    assert done.out + done.err == shown


@pytest.mark.parametrize(("program", "shown"), PROGRAMS, ids=range(len(PROGRAMS)))
def test_a_program_prints_what_is_shown(program, shown, capsys):
    exec(program, {})
    assert capsys.readouterr().out == shown


def test_the_pages_have_examples():
    assert SESSIONS
    assert PROGRAMS
