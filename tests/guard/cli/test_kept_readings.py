"""The readings that the command keeps on disk. Each run starts with nothing in memory, like a new process."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard.imports import resolver
from guard.keys.samples import expand
from guard.keys.search import OwnKeys
from guard.model.tree import File
from guard.project.project import Project
from guard.project.values import load_yaml
from guard.syntax import pack, read
from guard.syntax.plain_text import from_line, to_line
from guard.syntax.reading import Cause, Function, Import, SyntaxFault
from guard.syntax.work import Work
from tests.support.git import commit, lay
from tests.support.keys import STRIPE
from tests.support.repos import judged

APP = {
    "package.json": '{"type": "module", "scripts": {"start": "node main.js"}}',
    "main.js": 'import { greet } from "./greet.js";\nconsole.log(greet());\n',
    "greet.js": "export function greet() {}\n",
}
OWN_KIND = '[[keys]]\nname = "acme"\nprefix = "acme_live_"\nbody = "[A-Za-z0-9]{32}"\n'
OWN_KEY, SHAPELESS = expand("acme_live_{alnum:32}"), expand("{alnum:30}")


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("GUARD_CACHE", str(tmp_path / "cache"))
    commit(tmp_path / "app", APP)
    lay(tmp_path / "app", {"greet.js": "export function hello() {}\n"})
    return tmp_path / "app"


@pytest.fixture
def verify(app, monkeypatch):
    """Gives the answer, and how many readings were made anew."""
    weight = read._weight

    def run():
        made = []
        monkeypatch.setattr(read, "_CACHE", read.Cache(2**26))
        monkeypatch.setattr(resolver, "_SHARED", {})
        monkeypatch.setattr(read, "_weight", lambda result: made.append(result) or weight(result))
        answer = judged(app, "--worktree", command="verify").json
        return {name: answer[name] for name in ("refusals", "warnings", "contract", "deploy")}, made

    return run


def packs(app):
    return list((app.parent / "cache/readings").iterdir())


def has_read(made, name="greet"):
    return any(name in getattr(each, "symbols", ()) for each in made)


def test_a_second_run_reads_only_what_is_new_and_answers_the_same(app, verify):
    first, made = verify()
    assert [each["code"] for each in first["refusals"]] == ["missing_export"]
    assert has_read(made)
    second, made = verify()
    assert (second, has_read(made), has_read(made, "hello")) == (first, False, False)
    lay(app, {"greet.js": "export function greet() {}\nexport function wave() {}\n"})
    third, made = verify()
    assert (third["refusals"], has_read(made, "wave")) == ([], True)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="emptied"),
        pytest.param(lambda data: data[: len(data) // 2], id="cut short"),
        pytest.param(lambda data: data.replace(b"hello", b"greet"), id="still well formed"),
        pytest.param(lambda data: bytes(reversed(data)), id="junk"),
    ],
)
def test_a_damaged_pack_changes_no_answer_and_is_replaced(app, verify, damage):
    first, _ = verify()
    (file,) = packs(app)
    file.write_bytes(damage(file.read_bytes()))
    assert verify()[0] == first
    assert not has_read(verify()[1])


def test_a_pack_that_cannot_be_written_changes_no_answer(app, verify):
    first, _ = verify()
    (file,) = packs(app)
    file.unlink()
    (file / "in the way").mkdir(parents=True)
    assert (verify()[0], packs(app)) == (first, [file])


def test_other_code_reads_anew(verify, monkeypatch):
    verify()
    monkeypatch.setattr(pack, "_code_version", lambda: "another")
    assert has_read(verify()[1])


def test_an_edit_to_the_guard_is_another_version(tmp_path, monkeypatch):
    lay(tmp_path, {"syntax/pack.py": "", "tools/vite.py": "a"})
    monkeypatch.setattr(pack, "__file__", str(tmp_path / "syntax/pack.py"))
    before = pack._code_version.__wrapped__()
    lay(tmp_path, {"tools/vite.py": "ab"})
    assert pack._code_version.__wrapped__() != before


def test_a_cache_in_the_app_is_not_read(app, verify, monkeypatch):
    verify()
    lay(app, {".git/info/exclude": "cache\n"})
    (app.parent / "cache").rename(app / "cache")
    monkeypatch.setenv("GUARD_CACHE", str(app / "cache"))
    assert has_read(verify()[1])


@pytest.mark.parametrize(
    ("key", "files"),
    [
        pytest.param(STRIPE, {"main.js": f'import "{STRIPE}";'}, id="a known kind"),
        pytest.param(OWN_KEY, {"main.js": f'import "{OWN_KEY}";', "guard.toml": OWN_KIND}, id="the policy's"),
    ],
)
def test_no_key_is_kept(app, verify, key, files):
    commit(app, files)
    lay(app, {"greet.js": "export function wave() {}\n"})
    assert key in repr(verify()[1])
    (file,) = packs(app)
    assert b"wave" in file.read_bytes()
    assert key.encode() not in file.read_bytes()


def test_no_summary_names_anything_from_a_file_with_a_key(app, verify):
    commit(app, {"other.js": f'export const neighbour = "{STRIPE}";\n'})
    lay(app, {"greet.js": "export function wave() {}\n"})
    assert verify()[0] == verify()[0]
    (file,) = packs(app)
    assert (b"wave" in file.read_bytes(), b"neighbour" in file.read_bytes()) == (True, False)


@pytest.mark.parametrize(("path", "is_kept"), [(".yarnrc.yml", False), ("other.yml", True)])
def test_nothing_is_kept_of_a_file_that_is_made_for_secrets(app, path, is_kept):
    project = Project({path: File(f"{SHAPELESS}: {path}".encode())})
    with pack.kept_on_disk(pack.Pack(app, [], OwnKeys())):
        assert project.parsed(path, load_yaml) == {SHAPELESS: path}
    assert any(SHAPELESS.encode() in file.read_bytes() for file in packs(app)) == is_kept


def test_a_key_leaves_the_pack_once_the_policy_knows_its_kind(app, verify):
    commit(app, {"main.js": f'import "{OWN_KEY}";'})
    verify()
    commit(app, {"guard.toml": OWN_KIND})
    verify()
    assert OWN_KEY.encode() not in packs(app)[0].read_bytes()


def work_of_reading(app, data):
    work = Work()
    with pack.kept_on_disk(pack.Pack(app, [], OwnKeys())), work:
        result = read.Cache(2**20).read(read._priced, data, read.load(read.language_of("a.js").reader))
    return result, work.spent


def test_runs_side_by_side_are_charged_alike_whether_the_reading_is_kept_or_new(app):
    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(lambda _: work_of_reading(app, APP["main.js"].encode()), range(24)))
    ((_, spent),) = answers
    assert spent > 0
    assert len(packs(app)) == 1


def test_the_oldest_readings_and_packs_give_way(app, monkeypatch):
    monkeypatch.setattr(pack, "MAX_PACK_BYTES", 1000)
    monkeypatch.setattr(pack, "MAX_FOLDER_BYTES", 1100)
    for number in range(20):
        work_of_reading(app, b"export const name%d = 1;" % number)
    (old,) = packs(app)
    assert (b'"name19"' in old.read_bytes(), b'"name0"' in old.read_bytes()) == (True, False)
    os.utime(old, (0, 0))
    (app.parent / "other").mkdir()
    for number in range(3):
        work_of_reading(app.parent / "other", b"export const name%d = 1;" % number)
    assert len(packs(app)) == 1
    assert not old.exists()


LEAVES = st.none() | st.booleans() | st.integers() | st.text(st.characters()) | st.binary()
RECORDS = st.sampled_from(
    [Import("a", 1, ("b",)), Function("f", 2, 3), SyntaxFault(0, "", True, cause=Cause.FENCE), frozenset("a")]
)
PLAIN = st.recursive(
    LEAVES | RECORDS,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(LEAVES, inner),
    max_leaves=12,
)


@given(PLAIN)
def test_plain_data_comes_back_with_its_types(value):
    line = to_line(value)
    assert repr(from_line(line)) == repr(value)
    assert not {*b"\t\n"} & {*line}


@pytest.mark.parametrize("tag", ["syntax.read:Cache", "syntax.read:read", "__main__:main", "list"])
def test_a_line_makes_nothing_but_plain_data(tag):
    with pytest.raises(TypeError):
        from_line(b'{"%b":[]}' % tag.encode())
