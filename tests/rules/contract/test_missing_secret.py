"""Node and Python run each case that needs no package, without the variable, and must agree."""

import json
import sys
from dataclasses import replace

import pytest

from guard import Secrets
from guard.testing import APP, codes, edit, verify, write
from tests.support.runtimes import really_fails

NODE = {"package.json": json.dumps({"type": "module", "scripts": {"start": "node main.js"}})}
PYTHON = {"requirements.txt": "", "basemodo.toml": '[web]\ncommand = "python main.py"\n'}
REQUIRE = "export function need(n) { const v = process.env[n]; if (!v) throw new Error(n); return v; }"

RUN = [
    ({"main.js": 'if (!process.env.MAIL_KEY) throw new Error("no");'}, True),
    ({"main.js": "const { MAIL_KEY } = process.env;\r\nif (!MAIL_KEY) { process.exit(1); }"}, True),
    ({"main.js": "process.env.MAIL_KEY.trim();"}, True),
    ({"main.js": "new URL(process.env.MAIL_KEY);"}, True),
    ({"main.js": 'import { need } from "./env.js";\nneed("MAIL_KEY");', "env.js": REQUIRE}, True),
    ({"main.js": 'for (const n of ["MAIL_KEY"]) if (!process.env[n]) throw new Error(n);'}, True),
    (
        {"main.js": 'const m = ["MAIL_KEY"].filter((n) => !process.env[n]);\nif (m.length) process.exit(1);'},
        True,
    ),
    (
        {"main.js": 'import { need } from "./env.js";\nconst f = () => need("MAIL_KEY");', "env.js": REQUIRE},
        False,
    ),
    ({"main.js": "process.env.MAIL_KEY?.trim();"}, False),
    ({"main.js": 'const key = process.env.MAIL_KEY ?? "none";\nif (!key) throw new Error();'}, False),
    ({"main.js": "try { if (!process.env.MAIL_KEY) throw new Error(); } catch {}"}, False),
    ({"main.js": 'if (!process.env.MAIL_KEY) console.warn("no mail");'}, False),
    ({"main.js": 'process.env.MAIL_KEY ??= "a";\nif (!process.env.MAIL_KEY) throw new Error();'}, False),
    ({"main.js": "if (process.env.USE_MAIL && !process.env.MAIL_KEY) throw new Error();"}, False),
    ({"main.js": "", "tool.js": "if (!process.env.MAIL_KEY) throw new Error();"}, False),
    ({"main.py": 'import os\nKEY = os.environ["MAIL_KEY"]\n'}, True),
    ({"main.py": "import mail\n", "mail.py": 'from os import environ\nKEY = environ["MAIL_KEY"]\n'}, True),
    ({"main.py": 'import os\nclass Config:\n    KEY = os.environ["MAIL_KEY"]\n'}, True),
    ({"main.py": 'import os\nif not os.getenv("MAIL_KEY"):\n    raise RuntimeError\n'}, True),
    ({"main.py": 'import os, sys\nif "MAIL_KEY" not in os.environ:\n    sys.exit("no")\n'}, True),
    ({"main.py": 'import os\nN = int(os.getenv("MAIL_KEY"))\n'}, True),
    ({"main.py": 'import os\nN = int(os.getenv("MAIL_KEY", "1"))\n'}, False),
    ({"main.py": 'import os\ndef send():\n    return os.environ["MAIL_KEY"]\n'}, False),
    ({"main.py": 'import os\ntry:\n    os.environ["MAIL_KEY"]\nexcept KeyError:\n    pass\n'}, False),
    ({"main.py": 'import os\nif "MAIL_KEY" in os.environ:\n    os.environ["MAIL_KEY"]\n'}, False),
    ({"main.py": 'import os\nos.environ.setdefault("MAIL_KEY", "a")\nos.environ["MAIL_KEY"]\n'}, False),
]
FLASK = """import os
from flask import Flask
app = Flask(__name__)
app.config["MAIL_KEY"] = os.environ.get("MAIL_KEY")
if not app.config["MAIL_KEY"]:
    raise RuntimeError("Set MAIL_KEY")
"""
SETTINGS = "from pydantic_settings import BaseSettings\nclass S(BaseSettings):\n    mail_key: str{}\nS()\n"
ZOD = 'import {{ z }} from "zod";\nz.object({{ MAIL_KEY: z.string(){} }}).parse(process.env);'
READ = [
    ({"main.py": FLASK}, True),
    ({"main.py": SETTINGS.format("")}, True),
    ({"main.py": SETTINGS.format(' = ""')}, False),
    ({"main.js": ZOD.format(".min(1)")}, True),
    ({"main.js": ZOD.format(".optional()")}, False),
    ({"main.py": 'import os\nos.environ["MAIL_KEY"]\n', ".env": "MAIL_KEY=local\n"}, False),
    ({"main.py": 'import os\nos.environ["BASEMODO_DB"], os.environ["PORT"]\n'}, False),
]


def answer_for(files, *names):
    tree = {**(NODE if "main.js" in files else PYTHON), **files}
    return verify(*(write(*each) for each in tree.items()), app=replace(APP, secrets=Secrets(names)))


@pytest.mark.parametrize(("files", "fails"), RUN + READ)
def test_a_variable_that_loading_needs_is_refused_until_it_is_a_secret(files, fails):
    answer = answer_for(files)
    assert ("missing_secret" in codes(answer.verdict.refusals)) == fails
    assert ("missing_secret" in codes(answer.deploy.causes)) == fails
    assert "missing_secret" not in codes(answer_for(files, "MAIL_KEY").deploy.causes)


@pytest.mark.parametrize(("files", "fails"), RUN)
def test_the_runtime_agrees(files, fails, tmp_path):
    command = ["node", "main.js"] if "main.js" in files else [sys.executable, "-S", "main.py"]
    assert really_fails(tmp_path, {**NODE, **files}, *command) == fails


def test_the_refusal_names_the_line_and_the_command():
    answer = answer_for({"main.py": 'import os\n\nKEY = os.environ["MAIL_KEY"]\n'})
    [refusal] = answer.verdict.refusals
    assert (refusal.path, refusal.line, answer.deploy.forecast) == ("main.py", 3, "web_exited")
    assert "basemodo env set MAIL_KEY" in refusal.fix


def test_without_the_fact_only_a_new_variable_warns():
    tree = {**PYTHON, "main.py": 'import os\nos.environ["OLD"]\n# more\n'}
    answer = verify(edit("main.py", "# more", 'os.environ["NEW"]'), tree=tree)
    assert answer.verdict.allowed
    assert not answer.deploy.forecast
    assert [each.details["name"] for each in answer.verdict.warnings] == ["NEW"]


def test_endless_recursion_in_the_app_ends_quickly():
    source = "function f(n) { f(process.env.A); f(n); }\nf(1);"
    assert answer_for({"main.js": source}).verdict.allowed
