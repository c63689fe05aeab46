"""`check_patch_contract`, through the SDK's client and on real git."""

import pytest

from tests.guard.agent.test_tools import Agent
from tests.support.agents import APP
from tests.support.git import commit, lay, needs_git
from tests.support.keys import STRIPE

pytestmark = needs_git
TOOL = "check_patch_contract"


def ladder(branches):
    return (
        "export function size(n) {\n"
        + "".join(f"  if (n === {n}) return 1;\n" for n in range(branches))
        + "}\n"
    )


@pytest.fixture
def app(tmp_path):
    commit(tmp_path / "shop", APP)
    return tmp_path / "shop"


def declare(agent, *paths, **more):
    return agent("manage_change_intent", action="declare", purpose="Work", scope=list(paths), **more)["id"]


def test_revisions_are_compared_and_health_is_what_was_resolved_less_what_was_introduced(app):
    commit(app, {"shop.js": "export const cost = 5;\n"})
    agent = Agent(app)
    broken = agent(TOOL, mode="verify", before_run_id="HEAD~1", after_run_id="HEAD")
    mended = agent(TOOL, mode="verify", before_run_id="HEAD", after_run_id="HEAD~1")
    assert (broken["status"], broken["reason"], mended["status"]) == (
        "violated",
        "missing_export",
        "accepted",
    )
    assert broken["next_step"]
    assert broken["claim_validation_recommended"]
    assert mended["patch_health_delta"] == -broken["patch_health_delta"] > 0


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        pytest.param({"before_run_id": "run-1"}, "missing_run", id="made-up before"),
        pytest.param({"before_run_id": "HEAD", "after_run_id": STRIPE}, "missing_run", id="a key as after"),
        pytest.param({"after_run_id": "HEAD"}, "missing_run", id="no before and no intent"),
        pytest.param({"diff_ref": "--all"}, "missing_run", id="an option as the ref"),
        pytest.param({"mode": "budget", "run_id": "run-1"}, "missing_run", id="budget"),
        pytest.param({"before_run_id": "HEAD", "run_id": "HEAD"}, "after_run_not_new", id="one revision"),
        pytest.param({}, "after_run_not_new", id="a clean disk"),
    ],
)
def test_what_cannot_be_compared_is_unverified(app, given, reason):
    answer = Agent(app)(TOOL, **{"mode": "verify", **given})
    assert (answer["status"], answer["reason"]) == ("unverified", reason)
    assert answer["claim_validation_recommended"] is False
    assert answer["next_step"]
    assert STRIPE not in str(answer)


def test_the_earlier_run_comes_from_the_intent_and_a_queued_one_may_do_nothing(app):
    agent, second = Agent(app), Agent(app, "--actor", "second")
    intent, queued = declare(agent, "shop.js"), declare(second, "shop.js", on_conflict="queue")
    commit(app, {"shop.js": "export const cost = 5;\n"})
    assert agent(TOOL, mode="verify", intent_id=intent, after_run_id="HEAD")["reason"] == "missing_export"
    assert second(TOOL, mode="verify", intent_id=queued)["reason"] == "intent_not_active"
    assert second(TOOL, mode="budget", intent_id=queued)["edit_allowed"] is False


def test_the_budget_is_of_the_intents_files_in_the_run(app):
    commit(app, {"mine.js": ladder(12), "theirs.js": ladder(20)})
    lay(app, {"mine.js": ladder(14)})
    agent = Agent(app)
    assert agent(TOOL, mode="budget")["headroom"]["too_complex"] == {"found": 1, "may_add": "any"}
    declare(agent, "mine.js")
    then = agent(TOOL, mode="budget", run_id="HEAD", strictness="strict")
    assert then["headroom"]["too_complex"] == {"found": 0, "may_add": 0}
    assert then["tightest"] == [
        {"rule": "too_complex", "path": "mine.js", "room": {"max": 15, "used": 12, "left": 3}}
    ]
    assert agent(TOOL, mode="budget")["tightest"][0]["room"]["left"] == 1


def test_the_preview_is_what_each_strictness_refuses(app):
    lay(app, {"about.js": "// @ts-nocheck\n" + ladder(20), "shop.js": f'export const key = "{STRIPE}";\n'})
    agent = Agent(app, "--strictness", "relaxed")
    answers = {level: agent(TOOL, mode="verify", strictness=level) for level in ("relaxed", "ci", "strict")}
    refused = {
        level: sorted({each["code"] for each in answer["verdict"]["refusals"]})
        for level, answer in answers.items()
    }
    assert [len(codes) for codes in refused.values()] == [1, 2, 4]
    for answer in answers.values():
        assert answer["gate_preview"] == refused
        assert answer["baseline_abuse"]["signals"] == [
            {"code": "checks_weakened", "kind": "suppression", "path": "about.js"}
        ]


def test_changed_files_and_diff_ref_say_which_files_count(app):
    commit(app, {"shop.js": "export const cost = 5;\n"})
    lay(app, {"about.js": "export const name = 2;\n"})
    agent = Agent(app)
    assert agent(TOOL, mode="verify", diff_ref="HEAD~1")["status"] == "violated"
    for given in ({"changed_files": ["./about.js"]}, {"diff_ref": "HEAD"}):
        answer = agent(TOOL, mode="verify", before_run_id="HEAD~1", **given)
        assert (answer["status"], answer["left_out"]["items"]) == (
            "accepted_with_external_changes",
            ["shop.js"],
        )
    assert agent(TOOL, mode="verify", changed_files=["main.js"])["reason"] == "no_changed_files"
    assert "Give one" in agent.error(TOOL, mode="verify", changed_files=["main.js"], diff_ref="HEAD")


def test_a_server_gives_the_same_room_and_preview(app, store_server):
    lay(app, {"about.js": ladder(20)})
    agents = Agent(app), Agent(app, "--server", store_server, "--app", "shop", "--role", "editor")
    for mode, field in (("budget", "tightest"), ("verify", "gate_preview")):
        here, there = (agent(TOOL, mode=mode)[field] for agent in agents)
        assert here == there
        assert "too_complex" in str(there)
