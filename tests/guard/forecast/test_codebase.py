import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import File
from guard.forecast.codebase import Codebase
from guard.forecast.needs import bodies_needed
from guard.imports.cycles import groups, reach
from tests.support.resolvers import codebase


@given(st.lists(st.sets(st.sampled_from("abcdefg"), max_size=3), min_size=7, max_size=7))
def test_groups_are_the_files_that_reach_one_another(successors):
    graph = dict(zip("abcdefg", successors, strict=True))
    reached = {path: reach([path], graph.get) for path in graph}
    mutual = {tuple(sorted(other for other in reached[path] if path in reached[other])) for path in graph}
    assert groups(graph, graph.get) == sorted(group for group in mutual if group[1:])


def test_a_ring_that_is_longer_than_pythons_stack():
    code = codebase({f"{n}.js": f'import "./{(n + 1) % 1500}";' for n in range(1500)})
    assert [len(group) for group in code.cycles] == [1500]
    assert code.cycle_through("7.js")[:2] == ["7.js", "8.js"]


def test_after_sees_the_change_and_leaves_the_base_alone():
    before = codebase({"a.ts": 'import "./b";', "b/index.ts": "", "c.ts": ""})
    assert list(before.importers("b/index.ts")) == ["a.ts"]
    assert list(before.after({"b.ts": File(b"")}).imports("a.ts")) == ["b.ts"]
    assert list(before.after({"c.ts": File(b'import "./a";')}).importers("a.ts")) == ["c.ts"]
    assert list(before.imports("a.ts")) == ["b/index.ts"]


def test_what_cannot_be_read_is_unknown():
    files = {
        "a.js": File(),
        "b.js": File(b"a.js", symlink=True),
        "c.js": "x;" * 2**20,
        "d.js": 'import "../x";',
    }
    assert list(codebase({**files, "e.js": 'import "./a";'}).unknown) == list(files)


def test_module_file():
    code = codebase({"src/app/__init__.py": "", "src/app/main.py": ""})
    assert [*map(code.module_file, ("app", "app.main", "flask"))] == [
        "src/app/__init__.py",
        "src/app/main.py",
        None,
    ]


@pytest.mark.parametrize(
    ("changed", "needed"),
    [
        ({"README.md": None, "docs/a.md": "Hi"}, set()),
        ({"a.ts": ""}, {"a.ts"}),
        ({"new.ts": 'import "./a";'}, {"a.ts"}),
        ({"new.ts": 'import type { A } from "./a";'}, set()),
        ({"new.ts": 'import "@/a";'}, {"tsconfig.json"}),
        ({"b.ts": None}, {"a.ts", "b.ts"}),
        ({"package.json": '{"version": "2"}'}, set()),
        ({"package.json": '{"imports": {}}'}, {"a.ts", "b.ts"}),
    ],
)
def test_only_bodies_that_matter_are_needed(changed, needed):
    listed = dict.fromkeys(("a.ts", "b.ts", "c.py", "tsconfig.json", "README.md"), File())
    before = codebase({**listed, "package.json": "{}"})
    files = {path: None if body is None else File(body.encode()) for path, body in changed.items()}
    assert set(bodies_needed(before, before.after(files), files)) == needed


def test_what_was_resolved_for_one_tree_is_not_taken_for_one_with_other_settings():
    def imported(target):
        settings = b'{"compilerOptions": {"paths": {"@db": ["./%b.ts"]}}}' % target
        files = {"tsconfig.json": settings, "a.ts": b'import "@db";', "one.ts": b"", "two.ts": b""}
        return list(Codebase({path: File(data) for path, data in files.items()}).imports("a.ts"))

    assert [imported(b"one"), imported(b"two"), imported(b"one")] == [["one.ts"], ["two.ts"], ["one.ts"]]


@pytest.mark.parametrize(
    ("listed", "path", "body", "is_needed"),
    [
        ("vite.config.ts", "a.js", 'import "@/b";', True),
        ("vite.config.ts", "a.js", "export {};", False),
        ("package-lock.json", "a.js", 'import "dayjs";', True),
        ("package-lock.json", "a.js", 'import "hono/cors"; import "fs"; import "node:os";', False),
        ("db/001_a.sql", "db/002_b.sql", "", True),
        ("db/001_a.sql", "db/report.sql", "", False),
        (".python-version", "a.py", "", True),
        (".nvmrc", "a.py", "", False),
        (".nvmrc", "a.js", "", True),
    ],
)
def test_the_files_that_decide_a_deploy_are_needed(listed, path, body, is_needed):
    before = codebase({listed: File(), "package.json": '{"dependencies": {"hono": "4"}}'})
    files = {path: File(body.encode())}
    assert set(bodies_needed(before, before.after(files), files)) == ({listed} if is_needed else set())
