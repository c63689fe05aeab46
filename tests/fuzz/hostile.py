"""Lock files and migrations of up to 2 MiB, each made to cost as much as it can. No mutation finds these."""

from tests.fuzz.code_seeds import MIGRATOR, PYTHON_APP

ALL, HALF = 1_950_000, 950_000
_PROJECT = '[project]\nname = "shop"\n'
_UV = 'version = 1\n[[package]]\nname = "shop"\nsource = { virtual = "." }\n'
_RECORDED = "[package.metadata]\nrequires-dist = "
_PNPM = "lockfileVersion: '9.0'\n"
_BERRY = "__metadata:\n  version: 8\n"
_MEMBER = 'a:\n  version: 1\n  resolution: "a@workspace:p/§"\n'
_ROWS = "CREATE TABLE t AS SELECT 1 a;" + "INSERT INTO t SELECT a FROM t;" * 10
_MEMBERS = range(100_000, 100_190)


def fill(unit, size=ALL):
    """Repeats a text up to a size, with a new number for each `§`."""
    count = size // len(unit.replace("§", "100000"))
    return "".join(unit.replace("§", str(100_000 + n)) for n in range(count)) if "§" in unit else unit * count


def _table(entry, size=ALL):
    return "{" + fill(f"{entry},", size)[:-1] + "}"


def _list(entry, size=ALL):
    return "[" + fill(f"{entry},", size)[:-1] + "]"


def _under(*keys, value):
    return "".join(f'{{"{key}":' for key in keys) + value + "}" * len(keys)


def _chain(first, step, count):
    """Steps that each name the one before."""
    return first + "".join(step.format(n + 1, n) for n in range(count))


def _node(name, lock, wanted='{"ms": "2"}', workspaces='["p/*"]', member=""):
    package = f'{{"workspaces": {workspaces}, "dependencies": {wanted}}}'
    members = {f"p/{n}/package.json": member for n in _MEMBERS if member}
    return {"package.json": package, "server.js": 'require("ms");\n', name: lock} | members


def _pnpm(text, **more):
    return _node("pnpm-lock.yaml", _PNPM + text, **more)


def _npm(lock, *more, **named):
    return _node("package-lock.json", lock, *more, **named)


def _python(files):
    return {"basemodo.toml": PYTHON_APP["basemodo.toml"], "main.py": "import six\n"} | files


def _uv(project="", lock=""):
    return _python({"pyproject.toml": _PROJECT + project, "uv.lock": _UV + lock})


def _sql(text, folders=("migrations",), files=1):
    migrations = {f"{folder}/{n:04}_a.sql": text for folder in folders for n in range(files)}
    return MIGRATOR | {"b.js": f"// .sql {' '.join(folders)}\n"} | migrations


def _deep_folder():
    needs = _under("a/" * 480 + "node_modules/b", "dependencies", value=_table('"§":1', HALF // 2))
    return _npm(_under("packages", value="{" + fill('"node_modules/§":{},', HALF) + needs[1:]))


def _workspace_patterns():
    """Each of 20 folders has a lock file of its own, and its members are hard to match."""
    files = {}
    for n in range(20):
        app = _npm("{}", workspaces=_list(f'"**/{"*a" * 85}{n}§/**"', 36_000))
        app |= {f"{'a' * 200}/{'ab' * 100}/{'aab' * 70}{k}/package.json": "{}" for k in range(6)}
        files |= {f"{n}/{path}": text for path, text in app.items()}
    return files


LOCKS = {
    "YAML aliases": lambda: _pnpm(_chain("a0: &a0 [x]\n", "a{0}: &a{0} [*a{1}, *a{1}]\n", 60)),
    "YAML nesting": lambda: _pnpm("a: " + fill("[")),
    "YAML nesting in blocks": lambda: _pnpm("a:\n" + fill("- ")),
    "YAML scalars": lambda: _pnpm("a: " + _list("a")),
    "YAML directives": lambda: _pnpm("...\n" + fill("%TAG !§! a\n") + "---\n"),
    "pnpm's catalogs": lambda: (
        _pnpm("catalogs: {default: {a: {specifier: b}}}", member='{"dependencies": {"a": "catalog:"}}')
        | {"pnpm-workspace.yaml": f"packages: [p/*]\ncatalog: {{a: {fill('a')}}}"}
    ),
    "Berry's members": lambda: _node("yarn.lock", _BERRY + fill(_MEMBER)),
    "Berry's scalars": lambda: _node(
        "yarn.lock", _BERRY + fill(f"{_MEMBER}  b: {_list('a', 10_000)}\n"), member="{}"
    ),
    "yarn's patterns": lambda: _node("yarn.lock", fill("§,") + ":\n  version 1\n"),
    "npm's deep folder": _deep_folder,
    "npm's ranges": lambda: _npm(
        _under("dependencies", value=_table('"§":{"version":"1.0.0"}', HALF // 2)),
        _table('"§":"^2.§||~3||4 - 5||^6||7.x||~8||^9"', HALF),
    ),
    "Bun's overrides": lambda: _node(
        "bun.lock",
        '{"workspaces":' + _table('"p/§":{}', 3000) + ',"overrides":' + _table('"§":1') + "}",
        member="{}",
    ),
    "Bun's long name": lambda: (
        _node("bun.lock", _under("workspaces", "p/0", "name", value=f'"{fill("a", HALF)}"'))
        | {"p/0/package.json": _under("dependencies", value=_table('"§":""', HALF // 2))}
    ),
    "workspace patterns": _workspace_patterns,
    "uv's chain of groups": lambda: _uv(
        _chain("[dependency-groups]\n", 'g{1} = [{{include-group = "g{0}"}}]\n', 40_000)
    ),
    "uv's large group": lambda: _uv(
        "[dependency-groups]\n" + fill('g§ = [{include-group = "a"}]\n', 4000) + "a = " + _list('"p§"', HALF)
    ),
    "uv's extras": lambda: _uv(
        lock='dependencies = [{name = "a", extra = '
        + _list('"§"', HALF)
        + "}]\n"
        + fill('[[package]]\nname = "a"\n', HALF)
    ),
    "uv's members": lambda: _uv(
        lock=fill('[[package]]\nname = "a"\nsource.virtual = "§"\n', HALF)
        + "[manifest]\nmembers = "
        + _list('"§"', HALF)
    ),
    "uv's ranges": lambda: _uv(
        "dependencies = " + _list('"p§>=1.§,!=2.1.1.1,!=3.1.1.1"', HALF // 2),
        _RECORDED + _list('{name="p§",specifier="!=3.1.1.1,!=2.1.1.1,>=1.§"}', HALF),
    ),
    "uv's markers": lambda: _uv(
        lock=_RECORDED + '[{name="' + fill("a", HALF) + '",marker="' + fill("extra == '§'", HALF) + '"}]'
    ),
    "uv's long extra": lambda: _uv(
        "[project.optional-dependencies]\n" + fill("a", HALF) + " = " + _list('"§"', HALF)
    ),
    "uv's sources": lambda: (
        _uv('[tool.uv.workspace]\nmembers = ["p/*"]\n[tool.uv.sources]\n' + fill("§=1\n", HALF))
        | {f"p/{n}/pyproject.toml": _PROJECT for n in _MEMBERS}
    ),
    "a TOML list": lambda: _uv(lock="a = " + _list("1")),
    "a long TOML key": lambda: _uv(lock=fill("a.") + "a = 1"),
    "Poetry's packages": lambda: _python(
        {
            "pyproject.toml": "[tool.poetry]\n",
            "poetry.lock": '[metadata]\ncontent-hash = ""\n' + fill("[[package]]\n"),
        }
    ),
}
_FOLDERS = ("migrations", "migration", "migrate", "drizzle")
_SLOW_STEP = "SELECT printf('%.*c', 2000000000, a) FROM t ORDER BY 1;"
_WIDE = "CREATE TABLE t§ (" + fill("c§,", 1500) + "c);"
SQL = {
    "a recursive query": lambda: _sql(
        "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT max(i) FROM n;"
    ),
    "stored blobs": lambda: _sql(_ROWS + "CREATE TABLE b AS SELECT randomblob(9000) FROM t, t u;"),
    "sorted blobs": lambda: _sql(_ROWS + "SELECT zeroblob(9000) || t.a FROM t, t u ORDER BY random();"),
    "slow steps": lambda: _sql(_ROWS + _SLOW_STEP),
    "slow steps in four folders": lambda: (
        MIGRATOR
        | _sql("", _FOLDERS)
        | {f"{each}/0000_a.sql": _ROWS + _SLOW_STEP + f"SELECT '{each}'" for each in _FOLDERS}
    ),
    "doubling views": lambda: _sql(
        _chain("CREATE TABLE v0 (a);", "CREATE VIEW v{0} AS SELECT a + a a FROM v{1};", 40)
        + "SELECT * FROM v40;"
    ),
    "renames": lambda: _sql(fill(_WIDE, 400_000) + fill("ALTER TABLE t§ RENAME c TO d;", 8000)),
    "many statements": lambda: _sql(fill("SELECT 1;", ALL // 4), _FOLDERS),
    "semicolons": lambda: _sql(fill(";", ALL // 4), _FOLDERS),
    "comments": lambda: _sql(fill(";--\n", ALL // 4), _FOLDERS),
    "open triggers": lambda: _sql("CREATE TRIGGER " + fill("a ", ALL // 4) + ";" * 200, _FOLDERS),
    "many files": lambda: _sql(fill("SELECT 1;", 10_000), files=190),
    "one large file": lambda: _sql(fill("''")),
}
