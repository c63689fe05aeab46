"""Each reader that is fuzzed, with its valid inputs."""

import json
from pathlib import Path

from tests.fuzz import code_seeds as code
from tests.fuzz import readers
from tests.fuzz.harness import Target

_LOCKS = Path(__file__).parents[1] / "rules/contract/locks"
_PATTERNS = {
    "patterns": "*.log\n/build/\n!keep/**/a?.js\n# Why.\napp/[id]/*\n[[:alpha:]][!a-c]\\ \n**/x/**\n!x/\n",
    "paths": "a.log\nbuild/keep/b/a1.js\napp/[id]/page.js\nx/x/é/y\n",
}
_SUMMARY = {
    "summary": """## Changes
I've updated `src/cart.js` and **src/tax.js:1** (2 files, +3/-1), but didn't touch the tests or src/{a,b}.js.
- Fixed the broken import in [cart](src/cart.js); no new dependencies, secrets or migrations were added.
1. Renamed `a` to `b` across three files, e.g. src/*.css -> "docs/".

| file | change |
|---|---|
| src/old.css | deleted |

```sh
npm test
```
> All 12 tests pass, and it should deploy. Only docs changed, except for `import_cycle`.
""",
    "claims": "tested\nonly_touches=src/cart.js\nfixes=broken_import\nno_secrets\n",
}
_PATCH = """*** Begin Patch
*** Add File: b.js
+one
*** Update File: a.js
*** Move to: c.js
@@ one
 one
-two
+2

*** Delete File: b.js
*** End Patch
"""
_REPOSITORY = {
    "names": 'a b\n:c\n-d\ne\tf\n"g"\nh\\i\nh%5Ci\né/ü\né\nsrc/*.js\n.basemodo/a\n.gitattributes\nA B\nj\r\n',
    "message": "Add a thing\n\ncommit 1\n:100644 a\n",
}


def _event(tool, **given):
    event = {"hook_event_name": "PreToolUse", "cwd": ".", "tool_name": tool, "tool_input": given}
    return json.dumps(event, indent=1)


_EDIT = {"old_string": "one", "new_string": "one one", "replace_all": True}
_EVENTS = {
    "write": _event("Write", file_path="b.js", content="one\n"),
    "edits": _event("MultiEdit", file_path="a.js", edits=[_EDIT, _EDIT]),
    "cell": _event("NotebookEdit", notebook_path="a.ipynb", cell_id="c", new_source="2"),
    "notebook": '{"cells": [{"id": "c", "source": ["1"]}]}',
    "cursor": json.dumps(
        {
            "hook_event_name": "preToolUse",
            "workspace_roots": ["."],
            "tool_name": "MCP:shop:change",
            "tool_input": '{"operations": []}',
        }
    ),
}


def _lock(manager):
    """The App that the real manager locked."""
    files = json.loads((_LOCKS / f"{manager}.json").read_text())["base"]
    seeds = {
        path: body if isinstance(body, str) else json.dumps(body, indent=1) for path, body in files.items()
    }
    if "pyproject.toml" in seeds:
        beside = {"basemodo.toml": code.PYTHON_APP["basemodo.toml"], "main.py": "import zipp\n"}
    else:
        beside = {"server.js": 'require("ms");\n'}
    return Target(f"lock file: {manager}", readers.verify, seeds, beside)


TARGETS = {
    target.name: target
    for target in (
        Target("JavaScript", readers.verify, code.JAVASCRIPT, code.NODE),
        Target("TypeScript", readers.verify, code.TYPESCRIPT, code.BUNDLED),
        Target("Python", readers.verify, code.PYTHON, code.PYTHON_APP),
        Target("components", readers.verify, code.COMPONENTS, code.BUNDLED),
        Target("pages and styles", readers.verify, code.PAGES, {"lib.js": code.NODE["lib.js"]}),
        Target("tsconfig and bundlers", readers.verify, code.SETTINGS, code.BUNDLED),
        Target("start commands", readers.verify, code.COMMANDS, code.NODE),
        Target("Dockerfile", readers.verify, code.DOCKERFILE, code.NODE),
        Target(
            "requirements", readers.verify, code.REQUIREMENTS, code.PYTHON_APP | {"main.py": "import six\n"}
        ),
        *map(_lock, ("npm", "npm1", "pnpm", "yarn", "berry", "bun", "uv", "poetry")),
        Target("migrations", readers.verify, code.MIGRATIONS, code.MIGRATOR),
        Target("patterns", readers.patterns, _PATTERNS, size=4000),
        Target("ignore files", readers.ignore_file, _PATTERNS),
        Target("git", readers.repository, _REPOSITORY, size=1000),
        Target("hook events", readers.hook_events, _EVENTS),
        Target("patches", readers.hook_events, {"patch": _PATCH}),
        Target("summaries", readers.summary, _SUMMARY, size=2200),
    )
}
