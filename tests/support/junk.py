"""Changes that are made to cost `Verify` as much as they can. Each is a function of its size in bytes."""

import json
import random
from collections.abc import Callable

Files = dict[str, str]
Junk = Callable[[int], Files]

NODE = {"package.json": '{"scripts": {"start": "node f0.js"}}'}
FLASK = {"requirements.txt": "flask\n", "basemodo.toml": '[web]\ncommand = "python f0.py"\n'}
VITE = {"package.json": '{"scripts": {"build": "tsc && vite build"}, "devDependencies": {"vite": "7"}}'}


def fill(unit: str, size: int) -> str:
    """Repeats a text up to a size, with a new number for each `§`."""
    if "§" not in unit:
        return unit * (size // len(unit))
    return "".join(unit.replace("§", f"{n:05x}") for n in range(size // len(unit.replace("§", "00000"))))


def words(unit: str, size: int) -> list[str]:
    return fill(f"{unit} ", size * len(unit) // (len(unit) + 4)).split()


def repeated(
    suffix: str, unit: str, head: str = "", tail: str = "", closer: str = "", files: int = 2
) -> Junk:
    """Files that repeat a text, and then as often its `closer`, in an App that starts the first."""

    def make(size: int) -> Files:
        opened = fill(unit, size // files * len(unit) // len(unit + closer))
        body = head + opened + tail + closer * (len(opened) // len(unit))
        app = {"js": NODE, "py": FLASK, "ts": {**VITE, "tsconfig.json": "{}"}}.get(suffix, {})
        return {**app, **{f"f{n}.{suffix}": "\n" * n + body for n in range(files)}}

    return make


def with_settings(path: str, settings: Callable[[int], object], statement: str, small: int = 1) -> Junk:
    """A file of settings, which takes half of the size divided by `small`, and imports that it bears on."""
    return lambda size: {
        **NODE,
        path: json.dumps(settings(size // 2 // small), separators=(",", ":")),
        "f0.js": fill(statement, size // 20),
    }


def options(name: str, value: Callable[[int], object], statement: str, small: int = 1) -> Junk:
    return with_settings("tsconfig.json", lambda n: {"compilerOptions": {name: value(n)}}, statement, small)


def _stars(size: int) -> Files:
    names = max(1, size // 200 // 30)
    files = {
        f"f{n}.js": f'export * from "./f{n + 1}.js";import {{no}} from "./f{n + 1}.js";'
        + fill(f"export let n{n}_§;", names * 24)
        for n in range(198)
    }
    return {**NODE, **files, "f198.js": "export {};"}


def _python_stars(size: int) -> Files:
    star = fill("from f1 import *\n", size // 40)
    return {**FLASK, "f0.py": star, "f1.py": fill("n§=1\n", size // 10)}


def _heirs(size: int) -> Files:
    paths = {key: ["a"] for key in words("k§", size // 5)}
    folders = {
        f"p{n}/{name}": text
        for n in range(99)
        for name, text in (("tsconfig.json", '{"extends": "../base.json"}'), ("a.ts", 'import "x";'))
    }
    return {"base.json": json.dumps({"compilerOptions": {"paths": paths}}), **folders}


def _workspaces(size: int) -> Files:
    listing = json.dumps({"workspaces": words("**/*§*/**", min(size // 200, 2000))})
    return {
        f"p{n}/{name}": text
        for n in range(99)
        for name, text in (("package.json", listing), ("a.js", 'import "x";'))
    }


def _scripts(size: int) -> Files:
    scripts = {"start": fill("npm run a;node .;", 8000), **dict.fromkeys(words("s§", size // 3), "")}
    workers = fill('[[worker]]\nname="w§"\ncommand="npm start"\n', min(size // 20, 30_000))
    return {"package.json": json.dumps({"scripts": scripts}), "basemodo.toml": workers}


def _soup(suffix: str, tokens: str) -> Junk:
    """Tokens in no order, from which a parser must recover again and again."""

    def make(size: int) -> Files:
        chance = random.Random(0)
        return {
            f"f{n}.{suffix}": " ".join(chance.choices(tokens.split(), k=size // 400))[: size // 200]
            for n in range(200)
        }

    return make


def _deep(suffix: str, statement: str) -> Junk:
    return lambda size: {f"{n}/{'a/' * 400}f.{suffix}": fill(statement, size // 200) for n in range(200)}


def _own(unit: str, other: str, suffix: str = "js") -> Junk:
    app = NODE if suffix == "js" else FLASK
    return lambda size: {
        **app,
        f"f0.{suffix}": fill(unit, size // 10),
        f"f1.{suffix}": fill(other, size // 10),
    }


CHANGES: dict[str, Junk] = {
    "tiny statements": repeated("js", "a;"),
    "tiny statements in 198 files": repeated("js", "a;", "process.env;", files=198),
    "tiny Python statements": repeated("py", "a\n"),
    "tiny Python statements in 198 files": repeated("py", "a\n", "env=1\n", files=198),
    "a Python list": repeated("py", "1,", "env=[", "]", files=8),
    "a chain of calls": repeated("js", ".a()", "x"),
    "chains of calls in 198 files": repeated("js", ".a()", "x", files=198),
    "a Python chain": repeated("py", ".a()", "x"),
    "a Python sum": repeated("py", "+a", "a", files=198),
    "nested callbacks": repeated("js", "f(function(){", closer="})"),
    "nested arrays": repeated("ts", "[", 'import {a} from "b";', "a", closer="]", files=20),
    "functions": repeated("js", "()=>1;", files=20),
    "Python functions": repeated("py", "def f§():g§\n", "env=1\n", files=20),
    "Python keywords": repeated("py", "k§=1,", "dict(", ")", files=20),
    "declarations": repeated("js", "let a§;", files=20),
    "undefined names": repeated("js", "a§;", files=198),
    "comments inside require()": repeated("js", "/**/", "require(", '"a")'),
    "open brackets": repeated("js", "({[", files=198),
    "stray tokens": repeated("ts", "<a b=> ) , ` ${ ", files=198),
    "stray Python tokens": repeated("py", "if (: ] def ", files=198),
    "tokens in no order": _soup("tsx", "< > ( ) { } [ ] a , : = => ` ${ / class ? ."),
    "Python tokens in no order": _soup("py", "( ) [ ] { } a , : = if def f' * lambda for"),
    "nested comparisons": repeated("ts", "a<(", files=198),
    "Python comments": repeated("py", " #\n", "if a:\n a\n", files=198),
    "deep folders": _deep("js", 'import"p§";import"./§";'),
    "deep Python folders": _deep("py", "from . import m§\n"),
    "deep pages": _deep("html", "<img src=/§>"),
    "missing imports": repeated("js", 'import"./§";'),
    "missing imports in 198 files": repeated("js", 'import"./§";', files=198),
    "missing packages": repeated("js", 'import"p§";', files=20),
    "Python imports": repeated("py", "import m§\n", files=20),
    "unused imports": repeated("ts", 'import{a§}from"b";', files=198),
    "missing names": _own('import{a§}from"./f1.js";', "export let b§;"),
    "missing Python names": _own("from f1 import a§\n", "b§=1\n", "py"),
    "required names": _own('const{a§}=require("./f1.js");a§(env);', "exports.b§=1;"),
    "star re-exports": _stars,
    "Python stars": _python_stars,
    "rootDirs": options("rootDirs", lambda n: ["."] * (n // 4), 'import"./§";'),
    "rootDirs of 10 KB": options("rootDirs", lambda n: [*words("d§", n), "."], 'import"./§";', 100),
    "tsconfig paths": options("paths", lambda n: dict.fromkeys(words("p§/*", n // 2), ""), 'import"q§";'),
    "targets of one path": options("paths", lambda n: {"*": words("d§/*", n)}, 'import"q§";'),
    "heirs of one tsconfig.json": _heirs,
    "an imports map": with_settings(
        "package.json", lambda n: {"imports": {"#*": words("./§*", n)}}, 'import"#§";'
    ),
    "an exports map": with_settings(
        "package.json",
        lambda n: {"name": "a", "exports": dict.fromkeys(words("./§*", n // 2), "")},
        'import"a/x§";',
    ),
    "workspaces": _workspaces,
    "scripts and workers": _scripts,
    "a .gitignore": lambda size: {
        ".gitignore": fill("*§*a\n", size // 40),
        "a.js": fill('import"./§";', size // 40),
    },
    "requirements": lambda size: {
        **FLASK,
        "requirements.txt": fill("p§\n", size // 2),
        "f0.py": fill("import m§\n", size // 20),
    },
    "JSON": repeated("json", "[],", "[", "]]"),
    "JSON lines": repeated("json", "1\n", tail="]"),
    "a dotted key": lambda size: {"pyproject.toml": fill("a.", size // 2) + "a=1\n", "uv.lock": ""},
    "dotted keys": lambda size: {
        "pyproject.toml": fill("k§" + ".a" * 900 + "=1\n", size // 2),
        "uv.lock": "",
    },
    "short dotted keys": lambda size: {
        "pyproject.toml": fill("k§" + ".a" * 20 + "=1\n", size // 2),
        "uv.lock": "",
    },
    "a TOML list": lambda size: {"pyproject.toml": f"a=[{fill('1,', size - 9)}]", "uv.lock": ""},
    "Vue tags": repeated("vue", "<a>", "<template>", closer="</a>"),
    "Vue blocks": repeated("vue", "<a§></a§>"),
    "Svelte blocks": repeated("svelte", "{a}"),
    "Astro scripts": repeated("astro", "<script>import 'a'</script>"),
    "HTML attributes": repeated("html", " a", "<p", ">"),
    "HTML pictures": repeated("html", "<img src=§>"),
    "CSS braces": repeated("css", "{}"),
    "Sass imports": repeated("scss", '@use"§";'),
    "conflict markers": repeated("txt", "<<<<<<<\n=======\n>>>>>>>\n"),
    "suppressions": repeated("js", "//@ts-nocheck\n"),
    "dropped tables": lambda size: {"migrations/0001_a.sql": fill("drop table a§;", size)},
}
