"""Whether published source is ever refused for its syntax, and how often damaged source is."""

import ast
import io
import json
import random
import subprocess
import sys
import tarfile
import tempfile
import tokenize
import warnings
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from guard.syntax.read import read
from guard.syntax.table import is_source
from tests.benchmarks.corpus import PACKAGES, SEED, SIZES, Source
from tests.benchmarks.packages import Package
from tests.benchmarks.table import print_table

MORE = [
    Package("npm", "zod", "3.25.76"),
    Package("npm", "react-native", "0.76.1"),
    Package("npm", "ra-ui-materialui", "5.3.2"),
]
COMPILER = Package("npm", "typescript", "5.9.3")
LANGUAGES = {"ts": "TypeScript", "mts": "TypeScript", "cts": "TypeScript", "tsx": "TSX", "py": "Python"}
LANGUAGES["pyi"] = "Python"
DAMAGED_FILES = 500
TARGET = 0.9

# The compiler says where the brackets are and what still parses, so that the guard is not its own judge.
ORACLE = """
const ts = require(process.argv[1]);
const answers = JSON.parse(require("fs").readFileSync(0, "utf8")).map(([path, text]) => {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest), brackets = [], waiting = [file];
  if (file.parseDiagnostics.length) return null;
  for (const node of waiting) {
    if (/^[()[\\]{}]$/.test(ts.tokenToString(node.kind))) brackets.push(node.end - 1);
    else if (!ts.isJSDoc(node)) waiting.push(...node.getChildren(file));
  }
  return brackets.sort((a, b) => a - b);
});
console.log(JSON.stringify(answers));
"""


def run() -> None:
    by_language = defaultdict(list)
    for file in _sources():
        by_language[LANGUAGES.get(file.path.rpartition(".")[2], "JavaScript")].append(file)
    rows, failures = [], []
    for language, files in sorted(by_language.items()):
        outcomes = [_outcome(file) for file in files]
        failures += [
            f"{file.path} is refused" for file, how in zip(files, outcomes, strict=True) if how == "sure"
        ]
        counts = Counter(outcomes)
        row = {"Language": language, "Files": f"{len(files):,}"}
        row |= {
            "Refused": str(counts["sure"]),
            "Warned": str(counts["possible"]),
            "Unread": str(counts["unread"]),
        }
        for damage, damaged in _damage(language, files).items():
            broken = [
                file for file, at in zip(damaged, _brackets(language, damaged), strict=True) if at is None
            ]
            caught = sum(_outcome(file) == "sure" for file in broken)
            row[f"{damage}: still valid"] = f"{len(damaged) - len(broken)} of {len(damaged)}"
            row[f"{damage}: others refused"] = f"{caught / len(broken):.1%}"
            if caught < TARGET * len(broken):
                failures.append(f"{language}, {damage}: only {caught} of {len(broken)} are refused")
            valid = set(damaged) - set(broken)
            failures += [
                f"{file.path}, {damage}: valid, and refused" for file in valid if _outcome(file) == "sure"
            ]
        rows.append(row)
    print_table(rows)
    if failures:
        sys.exit("\n".join(failures))


def _sources() -> list[Source]:
    distinct = {
        data: Source(f"{package.name}/{path}", data)
        for package in (*PACKAGES, *MORE)
        for path, data in package.files()
        if is_source(path)
    }
    files = sorted(distinct.values())
    random.Random(SEED).shuffle(files)
    return files


def _outcome(file: Source) -> str:
    reading = read(*file)
    if reading.fault:
        return "sure" if reading.fault.sure else "possible"
    return "unread" if reading.unread else "fine"


def _damage(language: str, files: list[Source]) -> dict[str, list[Source]]:
    # In ASCII, the compiler's offsets and the tokenizer's are those of bytes.
    sample = [file for file in files if len(file.data) in SIZES and file.data.isascii()][:DAMAGED_FILES]
    chance = random.Random(SEED)
    damaged = {"Cut": [], "Bracket": []}
    for (path, data), brackets in zip(sample, _brackets(language, sample), strict=True):
        if not brackets:
            continue
        at = chance.choice(brackets)
        damaged["Bracket"].append(Source(path, data[:at] + data[at + 1 :]))
        if inside := _indented(data) if language == "Python" else _braced(data, brackets):
            damaged["Cut"].append(Source(path, data[: chance.choice(inside)]))
    return damaged


def _braced(data: bytes, brackets: list[int]) -> list[int]:
    braces = [at for at in brackets if data[at] in b"{}"]
    depths = accumulate(1 if data[at] == ord("{") else -1 for at in braces)
    spans = zip(braces, braces[1:], depths, strict=False)
    return [at for start, end, depth in spans if depth > 0 for at in range(start + 1, end + 1)]


def _indented(data: bytes) -> list[int]:
    lines = data.splitlines(keepends=True)
    ends = zip(lines, accumulate(map(len, lines)), strict=True)
    return [at for line, end in ends if line[:1] in b" \t" for at in range(end - len(line.lstrip()) + 1, end)]


def _brackets(language: str, files: list[Source]) -> list[list[int] | None]:
    """Each file's bracket tokens, or None if the language's own parser rejects it."""
    if language == "Python":
        return [_python_brackets(file.data) for file in files]
    with tempfile.TemporaryDirectory() as folder, tarfile.open(next(COMPILER.fetch().glob("*.tgz"))) as tar:
        compiler = Path(folder, "typescript.js")
        compiler.write_bytes(tar.extractfile("package/lib/typescript.js").read())
        texts = json.dumps([(file.path, file.data.decode()) for file in files])
        done = subprocess.run(
            ["node", "-e", ORACLE, compiler], input=texts, capture_output=True, text=True, check=True
        )
    return json.loads(done.stdout)


def _python_brackets(data: bytes) -> list[int] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(data)
    except SyntaxError:
        return None
    starts = [0, *accumulate(map(len, io.BytesIO(data)))]
    tokens = tokenize.tokenize(io.BytesIO(data).readline)
    places = (token.start for token in tokens if token.type == tokenize.OP and token.string in "()[]{}")
    return [starts[line - 1] + column for line, column in places]
