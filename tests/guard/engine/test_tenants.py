"""One tenant's mistake is that tenant's alone."""

import pickle
import signal
from dataclasses import replace

import pytest

from guard import Client, Guard, Level, Plan, PolicyError
from guard.engine.tenants import broken_files, folder_digest, load_guard, void_entries
from guard.testing import APP, codes, request, write
from tests.support.server import eventually, serve

OWN = '[[custom]]\ncode = "own"\npaths = ["a"]\nmessage = "No."\nfix = "Do not."\n'
LOCK = 'locked = ["secret_in_code"]\n'
RELAXED = '[levels]\nsecret_in_code = "warn"\n'
MISTAKES = {
    "no TOML": OWN + "[levels",
    "an unknown code": OWN + '[levels]\npossible_secrets = "refuse"',
    "a wrong setting": OWN + '[rules.protected_paths]\npaths = "a"',
    "against a lock": OWN + RELAXED,
}
each_mistake = pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)


def lay(folder, first=LOCK, **files):
    for name, text in {"guard": first, **files}.items():
        path = folder / f"{name.replace('_', '/')}.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return str(folder)


def of(workspace):
    return request(write("a"), app=replace(APP, workspace=workspace))


def refusals(guard, workspace):
    return codes(guard.check(of(workspace)).verdict.refusals)


@each_mistake
def test_without_a_good_file_only_its_calls_are_errors(tmp_path, mistake):
    loaded = load_guard(lay(tmp_path, LOCK + '[levels]\nown = "refuse"', workspaces_acme=mistake))
    for guard in (loaded, Guard(pickle.loads(pickle.dumps(loaded.policy)))):
        assert refusals(guard, "globex") == []
        with pytest.raises(PolicyError, match=r"acme.toml, line \d"):
            refusals(guard, "acme")


@pytest.mark.parametrize("mistake", [*MISTAKES.values(), ""], ids=[*MISTAKES, "emptied"])
def test_the_last_good_file_holds_through_every_reload(tmp_path, mistake):
    guard = load_guard(lay(tmp_path, workspaces_acme=OWN))
    for _ in range(2):
        guard = load_guard(lay(tmp_path, workspaces_acme=mistake, workspaces_globex=OWN), guard.policy)
        assert refusals(guard, "acme") == refusals(guard, "globex") == ["own"]
        assert "acme.toml is broken, and its last good file holds" in next(broken_files(guard.policy))
    mended = load_guard(lay(tmp_path, workspaces_acme="# Nothing."), guard.policy)
    assert (refusals(mended, "acme"), list(broken_files(mended.policy))) == ([], [])


def test_a_last_good_file_is_no_way_around_a_new_lock(tmp_path):
    before = load_guard(lay(tmp_path, "#", workspaces_acme=RELAXED))
    with pytest.raises(PolicyError, match="locks"):
        refusals(load_guard(lay(tmp_path), before.policy), "acme")


def test_a_file_that_cannot_be_opened_fails_its_tenant_alone(tmp_path):
    (tmp_path / "workspaces/nested").mkdir(parents=True)
    (tmp_path / "workspaces/linked.toml").symlink_to("nowhere")
    guard = load_guard(lay(tmp_path))
    assert refusals(guard, "acme") == []
    for workspace in ("nested", "linked"):
        with pytest.raises(PolicyError, match=workspace):
            refusals(guard, workspace)


@each_mistake
def test_a_plans_mistake_is_the_platforms(tmp_path, mistake):
    with pytest.raises(PolicyError, match=r"pro.toml, line"):
        load_guard(lay(tmp_path, plans_pro=mistake))


def test_the_folders_digest_moves_with_any_file(tmp_path):
    texts = [OWN, OWN + 'level = "warn"', "[broken", "[still broken"]
    assert len({folder_digest(load_guard(lay(tmp_path, apps_shop=text))) for text in texts}) == len(texts)


def test_entries_that_a_lock_voids_are_named(tmp_path):
    guard = load_guard(lay(tmp_path, "#", workspaces_acme=LOCK, workspaces_globex=RELAXED, apps_shop=RELAXED))
    [said] = void_entries(guard)
    assert said.startswith("apps/shop.toml: its entry in `levels` is void wherever workspaces/acme.toml")


def test_a_server_starts_and_reloads_around_a_mistake(tmp_path):
    folder = lay(tmp_path, workspaces_acme=OWN, workspaces_globex="[broken")
    with serve("--policy", folder, "--workers", 2) as server, Client(server.address) as client:
        assert "globex.toml is broken, and its calls are errors" in server.log.read_text()
        for call in (client.check, client.control.verify):
            with pytest.raises(PolicyError, match=r"globex.toml, line 1"):
                call(of("globex"))
        lay(tmp_path, workspaces_acme="[broken", workspaces_globex="#", plans_pro=OWN + 'level = "warn"')
        server.process.send_signal(signal.SIGHUP)

        def level(**layers):
            return next(
                (rule.levels["own"] for rule in client.list_rules(**layers) if rule.id == "own"), None
            )

        eventually(lambda: level(plan=Plan.PRO) is Level.WARN)
        assert (level(), level(workspace="acme")) == (None, Level.REFUSE)
        for call in (client.check, client.control.verify):
            assert call(of("globex")).verdict.allowed
            verdict = call(of("acme")).verdict
            assert "own" in codes([*verdict.refusals, *verdict.warnings])


@pytest.mark.parametrize(
    ("typo", "hint"),
    [("merger_with", "`merger_with`"), ("owm", "Did you mean `own`"), ("frieze", "Did you mean `freeze`")],
    ids=["another tenant's code", "its own", "the platform's"],
)
def test_a_tenants_error_names_no_code_of_another_tenant(tmp_path, typo, hint):
    folder = lay(
        tmp_path,
        OWN.replace("own", "freeze"),
        workspaces_acme=f'{OWN}[levels]\n{typo} = "off"',
        workspaces_globex=OWN.replace("own", "merger_with_initech"),
    )
    with pytest.raises(PolicyError, match=hint) as raised:
        refusals(load_guard(folder), "acme")
    assert "initech" not in str(raised.value)
