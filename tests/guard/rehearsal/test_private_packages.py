"""Whose App may install the operator's private packages."""

import json

from guard import Client, Guard
from guard.server.serve import running
from guard.testing import request, write
from tests.support.command import guard
from tests.support.git import lay
from tests.support.rehearsals import APP, needs_sandbox

from .local_registry import LocalRegistry

PACKAGE = json.dumps({**json.loads(APP["package.json"]), "dependencies": {"@shop/milk": "1.0.0"}})
# Without its package.json, the base has nothing to install or to start.
BASE = {path: text for path, text in APP.items() if path != "package.json"}


def outcome(folder):
    flags = ("--description=Add milk", "--rehearse", "--format=json")
    done = guard("verify", "../change.json", *flags, cwd=folder / "app")
    return json.loads(done.out)["deploy"]["rehearsal"]["outcome"]


@needs_sandbox
def test_the_command_installs_them_but_not_for_a_fork_and_nor_does_a_server(tmp_path, monkeypatch):
    with LocalRegistry() as registry:
        registry.publish("@shop/milk", "1.0.0")
        lines = [f"@shop:registry={registry.address}", f"{registry.address[5:]}/:_authToken=made-up"]
        change = {"operations": [{"op": "write", "path": "package.json", "content": PACKAGE}]}
        lay(tmp_path, {"npmrc": "\n".join(lines), "change.json": json.dumps(change)})
        lay(tmp_path / "app", BASE)
        monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
        monkeypatch.setenv("GUARD_CACHE", str(tmp_path / "cache"))
        assert outcome(tmp_path) == "live"
        assert {sent for _, sent in registry.calls} == {"Bearer made-up"}
        monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request_target")
        assert outcome(tmp_path) == "unknown"
        with running(Guard(), "127.0.0.1:0", rehearse=True, readers=1) as address, Client(address) as client:
            answer = client.control.verify(request(write("package.json", PACKAGE), tree=BASE), rehearse=True)
    assert answer.deploy.rehearsal.outcome == "unknown"
    assert "withheld" in answer.deploy.rehearsal.reason
