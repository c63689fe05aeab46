"""The manual's commands make a backup that a guard can open."""

import os
import re
import shutil
import subprocess

import pytest

from guard import Actor, Control, Role
from guard.testing import APP, request, write
from tests.support.command import ROOT

COMMANDS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "store.md").read_text("utf-8"), re.DOTALL)
ANA = Actor("ana", Role.OWNER)


def test_a_backup_taken_while_the_guard_runs_has_everything(new_store_url, tmp_path, request):
    if new_store_url.startswith("sqlite"):
        if not shutil.which("sqlite3"):
            pytest.skip("sqlite3 is not installed")
        commands, restored, path = COMMANDS[:1], str(tmp_path / "backup.db"), os.environ["PATH"]
    else:
        postgres = request.getfixturevalue("postgres")
        commands, restored = COMMANDS[1:], postgres.new_database()
        path = f"{postgres.bin}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "GUARD_STORE": new_store_url, "NEW_STORE": restored}
    with Control(store=new_store_url) as control:
        intent, receipt = _used(control)
        for command in commands:
            subprocess.run(command, shell=True, cwd=tmp_path, env=environment, check=True, timeout=60)
    with Control(store=restored) as control:
        assert control.receipts.get(APP.id, ANA, receipt.id) == receipt
        assert control.intents.get(APP.id, ANA, intent).state == "active"


def _used(control):
    intent = control.intents.declare(APP.id, ANA, purpose="Edit", allow=["notes.md"]).id
    answer = control.verify(request(write("notes.md", "Hello\n"), actor=ANA), intent=intent)
    return intent, control.receipts.get(APP.id, ANA, answer.receipt_id)
