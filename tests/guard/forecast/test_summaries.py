"""What earlier calls kept of an App's files changes neither an answer nor its work."""

import json
import random

import pytest

from guard import Control, File
from guard.contract import verify as answer
from guard.engine.containment import Containment, contained_by, digest_of
from guard.imports import resolver
from guard.keys.search import OwnKeys
from guard.model.plain import plain
from guard.project import project
from guard.syntax import pack, read
from guard.testing import delete, request, write

NAMES = ("main", "a", "b", "c", "d")
SCRIPT_LINES = (
    'import { x } from "./OTHER";\nx();',
    'import { x } from "./OTHER.ts";\nx();',
    'import { T } from "./OTHER";\nlet t: T;',
    'import { y } from "@/OTHER";\ny();',
    'export { T } from "./OTHER";',
    'export * from "./OTHER";',
    'if (window.late) import("./OTHER");',
    'import "dayjs";',
    "export function x() {}",
    "export type T = 1;",
    "// @ts-nocheck",
    "function (",
    "function long(n) { " + "if (n) n++; " * 16 + "}",
)
PYTHON_LINES = ("from OTHER import x", "import OTHER", "import yaml", "def x():\n    pass", "x = 1", "def (")


def node_app(**scripts):
    package = {"type": "module", "scripts": scripts, "devDependencies": {"vite": "^8.0.0", "typescript": "5"}}
    return {
        "package.json": json.dumps(package),
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}',
        "index.html": '<script type="module" src="/main.ts"></script>',
    }


APPS = [
    pytest.param(node_app(build="vite build"), ".ts", SCRIPT_LINES, id="vite"),
    pytest.param(node_app(build="tsc && vite build"), ".ts", SCRIPT_LINES, id="tsc"),
    pytest.param(node_app(start="node main.ts"), ".ts", SCRIPT_LINES, id="node"),
    pytest.param({"requirements.txt": "flask\n"}, ".py", PYTHON_LINES, id="python"),
]


def history(settings, suffix, lines):
    """A seeded run of Changes, most of which edit one file, each on the result of the one before."""
    chance = random.Random(suffix + json.dumps(settings))

    def source():
        chosen = chance.sample(lines, chance.randrange(4))
        return "".join(line.replace("OTHER", chance.choice(NAMES)) + "\n" for line in chosen)

    tree = {**settings, **{name + suffix: source() for name in NAMES}}
    for _ in range(25):
        path = chance.choice(NAMES) + suffix
        if path in tree and chance.random() < 0.1:
            yield request(delete(path), tree=tree)
            tree = {each: text for each, text in tree.items() if each != path}
        else:
            text = source()
            yield request(write(path, text), tree=tree)
            tree = {**tree, path: text}


@pytest.fixture
def judged(monkeypatch):
    """Gives the answer and the work. With `afresh`, no earlier call has left a summary in memory."""
    spent, status, control = [], answer._status, Control()
    monkeypatch.setattr(resolver, "_SHARED", {})

    def noting(verdict, review):
        spent.append(review.before.work.spent)
        return status(verdict, review)

    def run(change, afresh):
        if afresh:
            resolver._SHARED.clear()
        spent.clear()
        found = plain(control.verify(change))
        del found["verdict"]["id"]
        return found, spent[0]

    monkeypatch.setattr(answer, "_status", noting)
    return run


@pytest.mark.parametrize(("settings", "suffix", "lines"), APPS)
def test_summaries_in_memory_or_on_disk_change_nothing(settings, suffix, lines, judged, tmp_path):
    def by_command(change):
        with pack.kept_on_disk(pack.Pack(tmp_path, [], OwnKeys())):
            return judged(change, afresh=True)

    changes = list(history(settings, suffix, lines))
    cold = [judged(change, afresh=True) for change in changes]
    assert len({each["code"] for found, _ in cold for each in found["verdict"]["refusals"]}) > 2
    assert [judged(change, afresh=False) for change in changes] == cold
    assert list(map(by_command, changes)) == cold


def test_a_later_call_reads_only_the_files_that_it_needs(judged, monkeypatch):
    tree = {**node_app(build="vite build"), "main.ts": "", "photo.png": File(b"1")}
    tree |= {f"unused{number}.ts": f"export const n = {number};" for number in range(9)}
    judged(request(write("main.ts", "1;"), tree=tree), afresh=True)
    paths = []
    monkeypatch.setattr(project, "read", lambda path, *rest: paths.append(path) or read.read(path, *rest))
    tree |= {"unused3.ts": "export const m = 3;", "photo.png": File(b"2")}
    judged(request(write("main.ts", "2;"), tree=tree), afresh=False)
    assert [path for path in paths if path.startswith("unused")] == ["unused3.ts"]


VITE = node_app(build="vite build")
LARGE = " " * read.MAX_BYTES + "\n"
WITH_TWINS = {**VITE, "main.ts": "", "twin.ts": "let a = 1;", "twin.tsx": "let a = 1;"}
WITH_UNUSED = {
    **VITE,
    "tsconfig.json": '{"compilerOptions": {"verbatimModuleSyntax": true}}',
    "main.ts": 'import { x } from "./lib/a";',
    "lib/a.ts": 'import { y } from "../other"; export const x = 1;',
    "other.ts": "1;",
}
OTHER_EDIT = write("other.ts", "2;")


def through(path, file):
    return request(
        OTHER_EDIT, tree={**VITE, "main.ts": f'import "./{path}/x";', "other.ts": "1;", path: file}
    )


def written_and_left(path, tree):
    """A Change that writes the file, and one that leaves it alone."""
    return request(write(path, ""), tree=tree), request(OTHER_EDIT, tree=tree)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        *(
            pytest.param(through(path, File(b"lib", symlink=True)), through(path, File(b"lib")), id=name)
            for name, path in (("a link named as a script", "chart.js"), ("a link named as media", "a.svg"))
        ),
        pytest.param(
            *written_and_left("main.ts", {**VITE, "main.ts": 'import "./gone";' + LARGE}),
            id="a large file",
        ),
        pytest.param(
            *written_and_left("lib/__init__.py", {"main.py": "from lib import y", "lib/__init__.py": LARGE}),
            id="a large package",
        ),
        pytest.param(*[request(OTHER_EDIT, tree=WITH_UNUSED)] * 2, id="unused imports that are kept"),
        pytest.param(*[request(OTHER_EDIT, tree=WITH_TWINS)] * 2, id="one body in two languages"),
    ],
)
def test_an_earlier_call_changes_nothing(earlier, later, judged):
    cold = judged(later, afresh=True)
    judged(earlier, afresh=True)
    assert judged(later, afresh=False) == cold


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param("tsconfig.json", VITE["tsconfig.json"], id="tsconfig"),
        pytest.param("vite.config.js", 'export default {resolve: {alias: {"~": "/"}}};', id="bundler"),
    ],
)
def test_nothing_is_kept_of_a_call_that_could_not_read_the_settings(path, text, judged):
    main = 'import "@/gone"; import "~/gone";'
    change = request(OTHER_EDIT, tree={**VITE, "main.ts": main, "other.ts": "1;", path: text})
    cold, unlucky = judged(change, afresh=True), Containment()
    unlucky.fatal = {digest_of(text.encode())}
    with contained_by(unlucky):
        assert judged(change, afresh=True) != cold
    assert judged(change, afresh=False) == cold


def test_files_that_say_nothing_count_towards_the_memory(judged, monkeypatch):
    monkeypatch.setattr(resolver, "_MAX_ANSWERS", 200)
    for app in range(6):
        tree = {f"{app}/{number}.ts": "" for number in range(100)}
        judged(request(write(f"{app}/0.ts", "1;"), tree=tree), afresh=False)
    assert len(resolver._SHARED) < 4
