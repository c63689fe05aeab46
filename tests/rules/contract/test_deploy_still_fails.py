import pytest

from guard import App, File
from guard.testing import codes, edit, verify, write

BROKEN = {
    "package.json": File(b'{"type": "module", "scripts": {"start": "node app.js"}}'),
    "app.js": File(b'\nimport "./db.js";\n'),
}
NOTE = write("notes.txt", "x")


def test_a_fault_of_the_base_warns_at_its_line():
    answer = verify(NOTE, base_tree=BROKEN)
    [warning] = answer.verdict.warnings
    assert (answer.verdict.allowed, warning.code) == (True, "deploy_still_fails")
    assert (warning.path, warning.line, warning.details["cause"]) == ("app.js", 2, "broken_import")
    assert answer.contract.introduced.items == []


@pytest.mark.parametrize(
    ("operation", "tree"),
    [
        (write("db.js", "export {};"), BROKEN),
        (NOTE, {**BROKEN, "app.js": File(b""), "unused.js": BROKEN["app.js"]}),
        (write("app.js", 'import "./db.js";'), {**BROKEN, "app.js": File(b"")}),
        (edit("app.js", "no such passage", ""), BROKEN),
    ],
    ids=["mended", "nothing loads it", "the Change's own fault", "the Change does not apply"],
)
def test_no_warning_unless_the_base_fails_the_deploy(operation, tree):
    assert "deploy_still_fails" not in codes(verify(operation, base_tree=tree).verdict.warnings)


@pytest.mark.parametrize("name", ["README.md", "requirements.txt"], ids=["no runtime", "a library"])
def test_only_an_app_hears_of_deploys(name):
    tree = {name: File(b"requests\n")}
    answer = verify(NOTE, base_tree=tree, app=App(), preflight=True)
    assert (answer.verdict.warnings, answer.contract.existing.total, answer.deploy.forecast) == ([], 0, "")
    assert codes(verify(NOTE, base_tree=tree).verdict.warnings) == ["deploy_still_fails"]
