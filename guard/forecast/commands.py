"""Works out what a shell command starts. It knows the usual tools, and nothing of the App's files."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..syntax.javascript.language import NODE_SUFFIXES
from ..syntax.python.language import DJANGO_SCRIPT, MODULE_SUFFIX
from ..syntax.work import spend

MAX_COMMAND = 8192
# A word with one of these endings is surely a file to start.
STARTABLE = (*NODE_SUFFIXES, MODULE_SUFFIX, ".sh")

LaunchKind = Literal[
    "file",  # A path, exactly as it is written.
    "node",  # A path that Node completes with a suffix or an index file.
    "module",  # A Python module that a server imports.
    "main",  # A Python module that `python -m` runs.
    "script",  # A script in package.json.
    "bun",  # A script in package.json, or else a path.
    "shell",  # Another command.
    "framework",  # A framework, which finds its files by their names.
    "cd",  # A change of folder for the later steps.
    "unknown",  # Anything that is not understood.
]


class Launch(NamedTuple):
    """Something that a command starts, named as the command names it, and the `folder` in which it does so.

    Unless it is `sure`, the word may be something else, such as a flag's value.
    """

    kind: LaunchKind
    name: str = ""
    folder: str = ""
    sure: bool = True


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_UNKNOWN = Launch("unknown")
_ASSIGNMENT = re.compile(r"\w+=")
_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_SEPARATORS = ";&|()\n"
_IDLE = _set("echo sleep set export true wait exit trap printf")
_WRAPPERS = _set("exec env time nohup cross-env dotenv npx bunx pnpx tini dumb-init ddtrace-run")
_RUNNERS = _set("uv poetry pipenv pdm")
_MANAGERS = _set("npm pnpm yarn")
_NODES = _set("node nodejs tsx ts-node ts-node-esm nodemon vite-node bun deno")
_SERVERS = _set("uvicorn gunicorn hypercorn daphne granian waitress-serve")
_FRAMEWORKS = _set("next vite astro nuxt remix-serve react-router-serve react-scripts nest")
_FOLDER = _set("--prefix --cwd --dir --directory --chdir --app-dir --workdir --pythonpath")
_ELSEWHERE = _set("--workspace --workspaces --filter -F --recursive --project --package")
_INLINE = _set("-e --eval -p --print --test -x --exec")
_PRELOAD = _set("-r --require --import --preload --loader --experimental-loader")
_VALUED = (
    _PRELOAD | _FOLDER | _set("--env-file --tsconfig -P --config --conditions --title --ext --with --port")
)
_SWITCHES = _set("-u -B -O -OO -s --silent --watch --hot -A --enable-source-maps --no-warnings --inspect")


def steps(command: str) -> list[list[str]] | None:
    """Splits a command into the words of each simple command. None if it is too long or a quote is open."""
    if len(command) > MAX_COMMAND:
        return None
    spend(20 + 2 * len(command))
    text = _COMMENT.sub("", command.replace("\r", "")).replace("\\\n", " ")
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    found: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word.strip(_SEPARATORS):
                found[-1].append(word)
            else:
                found.append([])
    except ValueError:
        return None
    return [words for words in found if words]


def launches(words: Sequence[str]) -> list[Launch]:
    """Says what one simple command starts, looking through wrappers such as `env` and `uv run`."""
    words, folder = unwrap(words)
    if folder is None:
        return [_UNKNOWN]
    found = _of_tool(words[0], posixpath.basename(words[0]), words[1:]) if words else []
    return [launch._replace(folder=posixpath.join(folder, launch.folder)) for launch in found]


def unwrap(words: Sequence[str]) -> tuple[Sequence[str], str | None]:
    """Takes the assignments and wrappers off a simple command, and gives the folder that they change to.

    The folder is None if a wrapper runs the command in a workspace package.
    """
    folder = ""
    while words:
        spend(3 + len(words) // 100)
        tool, rest = posixpath.basename(words[0]), words[1:]
        if _ASSIGNMENT.match(words[0]):
            words = rest
        elif tool in _WRAPPERS or tool in _RUNNERS or (tool in _MANAGERS and "exec" in rest[:1]):
            rest = rest[1:] if tool not in _WRAPPERS and rest[:1] and rest[0] in ("run", "exec") else rest
            start = _operand(rest, _VALUED | {"-e"})
            if _ELSEWHERE & _flags(rest[:start]):
                return words, None
            folder, words = _value(rest[:start], *_FOLDER) or folder, rest[start:]
        else:
            break
    return words, folder


def _of_tool(word: str, tool: str, rest: Sequence[str]) -> list[Launch]:
    """Says what a tool starts. `word` is the tool as it was written, and `rest` is its arguments."""
    if tool in _IDLE:
        return []
    if tool == "cd":
        return [Launch("cd", rest[-1] if rest else "/")]
    if tool in _MANAGERS:
        return [_of_manager(tool, rest)]
    if tool in _NODES:
        return list(_of_node(tool, rest))
    if re.fullmatch(r"python[\d.]*", tool):
        return _of_python(rest)
    if tool in ("sh", "bash", "dash", "zsh"):
        start = _operand(rest, _set("-o -eo -euo"))
        inline = any(re.fullmatch(r"-[a-z]*c", flag) for flag in rest[:start])
        return [Launch("shell" if inline else "file", name) for name in rest[start : start + 1]]
    if tool in ("concurrently", "npm-run-all", "run-p", "run-s"):
        commands = (re.sub("^npm:", "npm run ", word) for word in rest if not word.startswith("-"))
        return [
            Launch("shell" if tool == "concurrently" else "script", name, sure=False) for name in commands
        ]
    if tool in _FRAMEWORKS:
        return [Launch("framework", tool)]
    own = [Launch("file", word, sure=word.endswith(STARTABLE))] if "/" in word else [_UNKNOWN]
    return _of_python_tool(tool, rest) or own


def _of_manager(tool: str, rest: Sequence[str]) -> Launch:
    """Says which script npm, pnpm or yarn runs."""
    if (_ELSEWHERE | {"-w", "-r"}) & _flags(rest):
        return _UNKNOWN
    words = rest[_operand(rest, _FOLDER | {"-C"}) :]
    if words and words[0] in ("run", "run-script"):
        words = words[1:][_operand(words[1:], _FOLDER) :]
    folder = _value(rest, "-C", *_FOLDER)
    if tool != "npm" and words and words[0] in _NODES:
        return Launch("shell", shlex.join(words), folder)
    return Launch("script", words[0], folder) if words else _UNKNOWN


def _of_node(tool: str, rest: Sequence[str]) -> Iterator[Launch]:
    """Says what Node, or a tool that stands in for it, preloads and starts."""
    valued = _VALUED | (_set("--watch -w --ignore -i") if tool == "nodemon" else _set("-C -c"))
    verbs = {"bun": ("run",), "deno": ("run", "serve"), "tsx": ("watch",)}.get(tool, ())
    rest = [word for word in rest if word not in verbs]
    start = _operand(rest, valued)
    flags, folder = _flags(rest[:start]), _value(rest[:start], *_FOLDER)
    if start == len(rest) or flags & (_INLINE | _ELSEWHERE):
        yield _UNKNOWN
        return
    name = rest[start]
    if (preload := _value(rest[:start], *_PRELOAD)).startswith("./"):
        yield Launch("node", preload, folder)
    last = rest[start - 1] if start else ""
    plain = not last.startswith("-") or "=" in last or last in _SWITCHES
    sure = name.endswith(STARTABLE) or (plain and tool not in ("bun", "deno"))
    yield Launch("script" if "--run" in flags else "bun" if tool == "bun" else "node", name, folder, sure)


def _of_python(rest: Sequence[str]) -> list[Launch]:
    start = _operand(rest, _set("-W -X"))
    if start == len(rest) or any(re.fullmatch(r"-[a-zA-Z]*c", flag) for flag in rest[:start]):
        return [_UNKNOWN]
    name = rest[start]
    if any(re.fullmatch(r"-[a-zA-Z]*m", flag) for flag in rest[:start]):
        return _of_python_tool(name, rest[start + 1 :]) or [Launch("main", name)]
    django = [Launch("framework", "django", posixpath.dirname(name))] if name.endswith(DJANGO_SCRIPT) else []
    return [Launch("file", name, sure=name.endswith(MODULE_SUFFIX)), *django]


def _of_python_tool(tool: str, rest: Sequence[str]) -> list[Launch]:
    """Says what a Python server or framework starts. The list is empty for any other tool."""
    folder = _value(rest, *_FOLDER)
    if tool in _SERVERS:
        apps = [
            word.partition(":")[0]
            for before, word in zip(["", *rest], rest, strict=False)
            if re.fullmatch(r"[A-Za-z_][\w.]*(?::[A-Za-z_].*|\.[aw]sgi)", word)
            and before not in ("-c", "--config", "-b", "--bind", "-k", "--worker-class")
        ]
        # A file of settings can name another folder.
        return [Launch("module", app, folder, not {"-c", "--config"} & _flags(rest)) for app in apps[-1:]]
    if tool in ("celery", "flask") and (app := _value(rest, "-A", "--app").partition(":")[0]):
        if app.endswith(MODULE_SUFFIX) or "/" in app:
            return [Launch("file", app, folder, app.endswith(MODULE_SUFFIX))]
        # Celery also takes `module.attribute`, and looks for `celery` in a package.
        others = (app.rpartition(".")[0], f"{app}.celery") if tool == "celery" else ()
        return [Launch("module", name, folder, not others) for name in (app, *others) if name]
    if tool in ("streamlit", "fastapi", "chainlit", "flask"):
        files = [Launch("file", word) for word in rest if word.endswith(MODULE_SUFFIX)]
        return files[:1] or [Launch("framework", tool)]
    return []


def _operand(words: Sequence[str], valued: frozenset[str]) -> int:
    """The index of the first word that is neither a flag nor the value of a flag in `valued`."""
    index = 0
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in valued else 1
    return min(index, len(words))


def _flags(words: Sequence[str]) -> set[str]:
    return {word.partition("=")[0] for word in words if word.startswith("-")}


def _value(words: Sequence[str], *flags: str) -> str:
    """The value of the first of these flags, as in `--flag value` or `--flag=value`, or else empty."""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        flag, joined, value = word.partition("=")
        if flag in flags:
            return value if joined else following
    return ""
