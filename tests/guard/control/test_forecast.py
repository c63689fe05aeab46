"""The forecast: its causes, whose they are, and where it shows."""

from dataclasses import replace

import pytest

from guard import Code, ContractRule, Control, Guard, Rule, RuleError, Secrets
from guard.testing import APP, codes, delete, request, verify, write
from guard.wire import request_from_proto, request_to_proto

FLASK = {"requirements.txt": "flask", "app.py": "def create_app(): ..."}
CRASH = Code("crash", "For the test.", forecasts=True)


class Crashes(ContractRule):
    id, codes = "crashes", (CRASH,)

    def survey(self, code):
        for path in code.sources:
            if b"crash" in code.data(path):
                fails = next((load.error for load in code.loading.of(path)), None)
                certain = None if b"maybe" not in code.data(path) else False
                yield CRASH.finding("It crashes.", fix="Mend it.", path=path, fails=fails, certain=certain)


def answer(*operations, tree, **more):
    return verify(*operations, tree={"package.json": "{}", "server.js": "", **tree}, rules=[Crashes], **more)


def test_it_says_how_the_result_would_be_deployed():
    deploy = answer(write("package-lock.json", "{}"), tree={}).deploy
    assert (deploy.runtime, deploy.install, deploy.start, deploy.forecast) == (
        "node",
        "npm ci",
        "node server.js",
        "",
    )


def test_a_fault_that_nothing_loads_is_refused_and_is_no_cause():
    found = answer(write("unused.js", "crash"), tree={})
    assert (codes(found.verdict.refusals), found.deploy.forecast) == (["crash"], "")


def test_an_old_cause_is_forecast_and_not_refused():
    found = answer(write("notes.txt"), tree={"server.js": "// crash"})
    assert (found.verdict.allowed, found.deploy.forecast) == (True, "web_exited")
    assert codes(found.deploy.causes) == ["crash"]


def test_an_old_fault_counts_against_the_change_that_first_loads_it():
    found = answer(write("server.js", 'require("./old.js");'), tree={"old.js": "// crash"})
    assert (codes(found.verdict.refusals), found.deploy.forecast) == (["crash"], "web_exited")


def test_a_waived_cause_is_still_a_cause():
    waiver = '[[waivers]]\ncode = "crash"\npaths = ["*"]\nreason = "Later"'
    found = answer(write("server.js", "// crash"), tree={}, policy=waiver)
    assert (found.verdict.allowed, found.deploy.forecast) == (True, "web_exited")


def test_a_code_that_is_off_is_named_as_unchecked():
    found = answer(write("server.js", "// crash"), tree={}, policy='levels.crash = "off"')
    assert not found.deploy.forecast
    assert any("crash" in sentence for sentence in found.deploy.unchecked)


def test_what_is_not_certain_only_warns():
    verdict = answer(write("unused.js", "// maybe crash"), tree={}, strictness="strict").verdict
    assert (verdict.allowed, codes(verdict.warnings)) == (True, ["crash"])


def test_nothing_is_forecast_of_a_change_that_does_not_apply():
    deploy = verify(delete("index.html"), delete("gone")).deploy
    assert (deploy.runtime, deploy.forecast, len(deploy.unchecked)) == ("", "", 1)


def test_a_dockerfile_is_unchecked():
    assert "Dockerfile" in verify(write("Dockerfile", "FROM scratch")).deploy.unchecked[0]


def test_losing_the_start_is_refused_and_never_having_one_is_not():
    lost = verify(write("app.py", "def make_app(): ..."), delete("index.html"), tree=FLASK)
    assert (codes(lost.verdict.refusals), lost.deploy.forecast) == (["nothing_detected"], "nothing_detected")
    never = Control().verify(request(write("b.txt"), base_tree={"a.txt": request().base_tree["index.html"]}))
    assert (never.verdict.allowed, never.deploy.forecast) == (True, "nothing_detected")


def test_the_receipt_keeps_the_forecast():
    deploy = Control().verify(request(delete("index.html")), return_receipt=True).receipt.deploy
    assert (deploy.forecast, codes(deploy.causes)) == ("nothing_detected", ["nothing_detected"])


def test_a_plugin_with_the_name_of_a_built_in_code_is_told_to_rename_it():
    members = {"id": "mine", "codes": (Code("nothing_detected", "A plugin's own."),), "check": lambda *_: []}
    with pytest.raises(RuleError, match="Two rules use the code `nothing_detected`"):
        Control(Guard(rules=[type("Mine", (Rule,), members)])).verify(request(delete("index.html")))


def test_the_names_of_secrets_cross_the_wire_and_count_in_the_digest():
    apps = [replace(APP, secrets=secrets) for secrets in (None, Secrets(), Secrets(("MAIL_KEY",)))]
    requests = [request(write("about.html"), app=app) for app in apps]
    back = [request_from_proto(request_to_proto(each)).app.secrets for each in requests]
    assert [each and list(each.names) for each in back] == [None, [], ["MAIL_KEY"]]
    assert len({Control().verify(each, return_receipt=True).receipt.request_digest for each in requests}) == 3
