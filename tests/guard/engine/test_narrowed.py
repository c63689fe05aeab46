"""A guard that runs only some of its rules."""

import subprocess
import sys

from guard import Control, Guard, Policy
from guard.engine.guard import narrowed
from guard.testing import codes, request, write

PROTECTING = Policy('[[custom]]\ncode = "no_logs"\nmessage = "No."\nfix = "Drop it."\npaths = ["*.log"]\n')
CONFLICT = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"


def refused(guard, *operations):
    return codes(Control(guard).verify(request(*operations)).verdict.refusals)


def test_only_and_without_choose_the_rules_and_leave_the_first_guard_whole():
    guard, operations = Guard(PROTECTING), (write("a.log", "a"), write("a.txt", CONFLICT))
    assert refused(narrowed(guard, only=["conflict_markers"]), *operations) == ["conflict_markers"]
    assert refused(narrowed(guard, without=["conflict_markers"]), *operations) == ["no_logs"]
    assert refused(guard, *operations) == ["no_logs", "conflict_markers"]


def test_every_finding_lifts_the_cap():
    guard, logs = Guard(PROTECTING), request(*(write(f"{number}.log", "a") for number in range(60)))
    assert len(guard.check(logs).verdict.refusals) == 50
    assert len(narrowed(guard, every_finding=True).check(logs).verdict.refusals) == 60


def test_the_other_rules_of_the_contract_are_not_imported():
    program = """
import sys
from guard import Guard, Strictness
from guard.engine.guard import narrowed, rules_for
rules_for(narrowed(Guard(), only=["conflict_markers"]), None, Strictness.CI)
print(*(name for name in sys.modules if name.startswith("guard_rules.contract.")))
"""
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "guard_rules.contract.conflict_markers" in imported
    assert "guard_rules.contract.broken_import" not in imported
