"""Whole rehearsals of tiny Apps, in the real sandbox. Pages are checked by their statuses alone."""

import json
import pickle
import shutil
from dataclasses import replace

import pytest

from guard.engine.watch import StoppedError, Watch
from guard.forecast.codebase import Codebase
from guard.model.request import App, Secrets
from guard.model.tree import File
from guard.rehearsal import deploy, devtools, readiness, rehearser
from guard.rehearsal.plan import plan_of
from guard.rehearsal.rehearser import Rehearser
from guard.rehearsal.sandbox import CapError, Clock
from guard.tools.recipe import Recipe
from tests.support.rehearsals import bubblewrap
from tests.support.server import eventually

pytestmark = pytest.mark.skipif(
    not (shutil.which("bwrap") and shutil.which("node")), reason="needs bubblewrap and Node"
)
SITE = {"index.html": "<h1>Shop</h1>"}


@pytest.fixture(autouse=True)
def quick(tmp_path, monkeypatch):
    monkeypatch.setenv("GUARD_CACHE", str(tmp_path))
    monkeypatch.setattr(rehearser, "choose_sandbox", lambda _: bubblewrap())
    monkeypatch.setattr(devtools, "_PROGRAMS", ())
    monkeypatch.setattr(deploy, "WORKER_SECONDS", 0.5)
    monkeypatch.setattr(readiness, "_SETTLED_SECONDS", 0.2)


def server(first="", answer="", listen="process.env.PORT", manifest=""):
    """An App that has nothing to install."""
    code = f"""const fs = require("fs"), disk = process.env.BASEMODO_DATA;
{first}
require("http").createServer((asked, given) => {{ {answer}; given.end("Shop"); }})
  .listen({listen});
"""
    return {**SITE, "server.js": code, "basemodo.toml": f'[web]\ncommand = "node server.js"\n{manifest}'}


def plan(tree, app_id="shop", secrets=()):
    code = Codebase({path: File(text and text.encode()) for path, text in tree.items()})
    return plan_of(code, App(app_id, secrets=None if secrets is None else Secrets(secrets)))


@pytest.fixture(autouse=True)
def with_node(monkeypatch):
    """A static site with a command of its own has no toolchain, so Node's is lent to it."""
    node = rehearser.toolchain_for(Recipe(manager="npm", version="24"))
    monkeypatch.setattr(rehearser, "toolchain_for", lambda recipe: node)


def rehearse(base, result, seconds=60, watch=None, **facts):
    return Rehearser().rehearse(plan(base, **facts), plan(result, **facts), Clock(seconds), watch or Watch())


def names(trial):
    return [stage.name for stage in trial.stages]


def test_a_plan_has_the_workers_and_pickles():
    made = plan(server(manifest='[[worker]]\nname = "mail"\ncommand = "sleep 9"\n'), secrets=["B", "A"])
    assert (made.workers, made.secrets) == ({"mail": "sleep 9"}, ["A", "B"])
    assert pickle.loads(pickle.dumps(made)) == made


@pytest.mark.parametrize(
    ("base_start", "first", "outcome"),
    [
        pytest.param("node server.js", "", "live", id="both go live"),
        pytest.param("node server.js", "nothing();", "failed", id="the base went live by the same guess"),
        pytest.param("node ./server.js", "nothing();", "unknown", id="the base went live by another"),
    ],
)
def test_a_recipe_in_doubt_is_tried(base_start, first, outcome):
    def guessed(made, start):
        return replace(made, recipe=made.recipe._replace(start=start, doubt="it is a guess"))

    plans = guessed(plan(server()), base_start), guessed(plan(server(first)), "node server.js")
    rehearsed = Rehearser().rehearse(*plans, Clock(60), Watch())
    assert rehearsed.outcome == outcome
    assert (rehearsed.reason == "it is a guess") == (outcome == "unknown")


def test_a_site_goes_live_on_an_empty_base():
    heard = []
    rehearsed = rehearse({}, SITE, watch=Watch(on_stage=heard.append))
    assert (rehearsed.outcome, rehearsed.base.error) == ("live", "nothing_detected")
    assert [(page.path, page.status) for page in rehearsed.result.pages] == [("/", 200)]
    assert [text.partition(",")[0] for text in heard] == ["result: start", "result: pages"]


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        pytest.param({**SITE, "Dockerfile": "FROM x"}, "Dockerfile", id="a Dockerfile"),
        pytest.param({**SITE, "logo.png": None}, "logo.png", id="a file without its body"),
        pytest.param({"package.json": "{"}, "does not parse", id="a recipe in doubt"),
    ],
)
def test_what_cannot_be_run_is_in_doubt(tree, cause):
    rehearsed = rehearse(SITE, tree)
    assert (rehearsed.outcome, names(rehearsed.base)) == ("unknown", [])
    assert cause in rehearsed.reason


def test_the_result_meets_the_disk_of_the_base_without_what_its_pages_wrote():
    visits = 'if (asked.headers["x-basemodo-id"]) fs.writeFileSync(disk + "/visit", "")'
    base = server('fs.writeFileSync(disk + "/rows", "")', visits)
    result = server('fs.writeFileSync(disk + "/more", ""); throw Error("saw " + fs.readdirSync(disk));')
    cold, warm = rehearse(base, result), rehearse(base, result)
    for each in (cold, warm):
        assert (each.outcome, each.result.error) == ("failed", "web_exited")
        assert "saw more,rows\n" in each.result.fault.log + "\n"
    assert names(cold.base)
    assert warm.base == replace(cold.base, stages=warm.base.stages)
    assert not names(warm.base)


@pytest.mark.parametrize(
    "facts",
    [pytest.param({"app_id": "other"}, id="another App"), pytest.param({"secrets": ["A"]}, id="a Secret")],
)
def test_a_base_is_kept_by_all_that_decides_it(facts):
    rehearse(SITE, {})
    assert names(rehearse(SITE, {}, **facts).base)


def test_a_folder_of_files_that_went_live_is_the_next_base_without_the_pages_of_its_own_base():
    base = {"index.html": '<a href="/old">Old</a>'}
    assert [page.path for page in rehearse(base, SITE).result.pages] == ["/", "/old"]
    kept = rehearse(SITE, {}).base
    assert (names(kept), [page.path for page in kept.pages]) == ([], ["/"])


def test_a_server_that_went_live_on_the_disk_of_its_base_is_not_the_next_base():
    assert rehearse(SITE, server()).result.is_live
    assert names(rehearse(server(), {}).base)


def test_a_disk_that_is_too_large_to_copy_is_a_doubt():
    base = server('fs.writeFileSync(disk + "/big", ""); fs.truncateSync(disk + "/big", 5 * 2 ** 30)')
    assert rehearse(base, {}).base.doubt == "its files are too large to copy"


def test_files_that_cannot_be_written_are_a_doubt():
    assert "could not be written" in rehearse({}, {**SITE, "a" * 300: "x"}).reason


def test_a_disk_that_holds_a_key_is_not_kept(tmp_path):
    key = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1hJ3"
    base = server(f'fs.writeFileSync(disk + "/saved", {json.dumps(list(key))}.join(""))')
    assert rehearse(base, {}).base.is_live
    eventually(lambda: not any(tmp_path.glob("*/scratch/*")))
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]


@pytest.mark.parametrize(
    ("listen", "outcome", "said"),
    [
        pytest.param('process.env.PORT, "127.0.0.1"', "failed", "loopback", id="loopback"),
        pytest.param("4321", "failed", "port 4321", id="a fixed port"),
        pytest.param("3000", "unknown", "port 3000", id="the usual port"),
        pytest.param("process.env.WEB_PORT || 4321", "unknown", "port 4321", id="an unknown variable"),
    ],
)
def test_a_wrong_address_is_told(listen, outcome, said):
    rehearsed = rehearse(SITE, server(listen=listen), seconds=30, secrets=None)
    assert (rehearsed.outcome, rehearsed.result.error) == (outcome, "not_ready")
    assert said in rehearsed.result.fault.message


def test_a_second_server_that_comes_first_is_no_fixed_port():
    late = 'setTimeout(() => require("http").createServer((_, r) => r.end()).listen(process.env.PORT), 900)'
    assert rehearse({}, server(late, listen="4321")).outcome == "live"


def test_silence_is_tried_twice(monkeypatch):
    monkeypatch.setattr(readiness, "READY_SECONDS", 0.2)
    result = rehearse({}, {**SITE, "basemodo.toml": '[web]\ncommand = "sleep 99"\n'}).result
    assert (result.error, names(result)) == ("not_ready", ["start", "start"])


@pytest.mark.parametrize(
    ("command", "outcome"),
    [pytest.param("sleep 99", "live", id="it stays"), pytest.param("true", "failed", id="it exits")],
)
def test_a_worker_must_stay(command, outcome):
    rehearsed = rehearse(SITE, server(manifest=f'[[worker]]\nname = "mail"\ncommand = "{command}"\n'))
    assert rehearsed.outcome == outcome
    assert "workers" in names(rehearsed.result)


@pytest.mark.parametrize(
    ("name", "outcome"),
    [pytest.param("MAIL_KEY", "unknown", id="private"), pytest.param("VITE_KEY", "live", id="for browsers")],
)
def test_a_build_that_needs_a_secret(name, outcome):
    made = plan(SITE, secrets=[name])
    built = replace(made, recipe=made.recipe._replace(build=f'test -n "${name}"'))
    assert Rehearser().rehearse(plan({}), built, Clock(60), Watch()).outcome == outcome


def test_an_error_from_deep_in_a_package_is_at_the_apps_line():
    deep = 'require("vm").runInThisContext("const f = (n) => (n ? f(n - 1) : null.x); f(15)")'
    fault = rehearse({}, server(deep)).result.fault
    assert (fault.path, fault.line) == ("server.js", 2)


def test_a_secret_gets_a_value():
    result = server('if (!process.env.MAIL_KEY) throw Error("no")')
    assert rehearse(SITE, result, secrets=["MAIL_KEY"]).outcome == "live"


def test_a_broken_page_is_tried_twice_and_leaves_the_outcome():
    rehearsed = rehearse(SITE, server(answer="given.statusCode = 500"))
    assert rehearsed.outcome == "live"
    assert rehearsed.result.pages[0].fault
    assert names(rehearsed.result).count("pages") == 2


def test_a_page_that_ends_the_server_is_broken_at_its_line():
    [page] = rehearse({}, server(answer='if (asked.headers["x-basemodo-id"]) null.name')).result.pages
    assert (page.fault.path, page.fault.line, page.unseen) == ("server.js", 3, "")


def test_a_page_that_fails_for_want_of_the_network_is_unseen():
    calls = 'return fetch("http://a.invalid").catch((e) => { console.error(e); given.writeHead(500).end(); })'
    [page] = rehearse({}, server(answer=calls)).result.pages
    assert (page.status, page.fault, "network" in page.unseen) == (500, None, True)


def test_an_app_that_rejects_the_token_is_seen_without_its_key():
    result = server(answer="if (process.env.BASEMODO_JWT_PUBLIC_KEY) given.statusCode = 401")
    assert [page.status for page in rehearse({}, result).result.pages] == [200]


def test_a_base_that_hangs_leaves_time_for_the_result_and_is_not_kept(tmp_path):
    rehearsed = rehearse({**SITE, "basemodo.toml": '[web]\ncommand = "sleep 99"\n'}, {}, seconds=1)
    assert "ran out" in rehearsed.base.doubt
    assert rehearsed.result.error == "nothing_detected"
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize(
    ("step", "what"), [("look", "pages"), ("type_errors", "types")], ids=["pages", "types"]
)
def test_a_cap_after_the_start_is_told_and_leaves_the_outcome(monkeypatch, step, what):
    def capped(*_):
        raise CapError("it used too much")

    monkeypatch.setattr(deploy, step, capped)
    tree = {**SITE, "a.ts": "export {};"}
    rehearsed = rehearse(tree, tree)
    assert rehearsed.outcome == "live"
    assert rehearsed.left_open.endswith(f"but it used too much before its {what} were checked")
    assert names(rehearse(tree, {}).base)


def test_cancelling_ends_the_rehearsal():
    heard = []
    watch = Watch(lambda: bool(heard), heard.append)
    with pytest.raises(StoppedError):
        Rehearser().rehearse(plan(SITE), plan(SITE), Clock(60, watch.raise_if_cancelled), watch)
