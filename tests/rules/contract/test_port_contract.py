import json
from dataclasses import replace

import pytest

from guard import Secrets
from guard.testing import APP, codes, verify, write

FAILS, WARNS, FINE = "fails", "warns", "fine"
EXPRESS = 'import express from "express";\nconst app = express();\n'
FLASK = "import os\nfrom flask import Flask\napp = Flask(__name__)\n"
MAIN = FLASK + 'if __name__ == "__main__":\n    app.run({})\n'


def node(source, start="node main.js", **more):
    package = {
        "type": "module",
        "scripts": {"start": start},
        "dependencies": {"express": "5", "fastify": "5"},
    }
    return {"package.json": json.dumps(package), "main.js": source, **more}


def python(command, source=FLASK):
    manifest = f"[web]\ncommand = {json.dumps(command)}\n"
    return {"requirements.txt": "flask\ngunicorn\nuvicorn\n", "basemodo.toml": manifest, "main.py": source}


def outcome(tree, secrets=Secrets()):  # noqa: B008
    answer = verify(*(write(*each) for each in tree.items()), app=replace(APP, secrets=secrets))
    if "port_contract" in codes(answer.verdict.refusals):
        assert answer.deploy.forecast == "not_ready"
        return FAILS
    assert "port_contract" not in codes(answer.deploy.causes)
    return WARNS if "port_contract" in codes(answer.verdict.warnings) else FINE


CONFIG = 'export const config = { port: Number(process.env.PORT), host: process.env.HOST ?? "localhost" };'
CONFIGURED = node(
    f'import {{ config }} from "./config.js";\n{EXPRESS}app.listen(config.port, config.host);',
    **{"config.js": CONFIG},
)
FASTIFY = 'import Fastify from "fastify";\nconst app = Fastify();\nawait app.listen({{ {} }});'


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (node(EXPRESS + "app.listen(5000);"), FAILS),
        (node(EXPRESS + "const PORT = 8080;\r\napp.listen(PORT, () => {});"), FAILS),
        (node(EXPRESS + 'app.listen(process.env.PORT, "127.0.0.1");'), FAILS),
        (node(EXPRESS + "app.listen(3000);"), WARNS),
        (node(EXPRESS + "app.listen(process.env.PORT || 5000);"), FINE),
        (node(EXPRESS + "app.listen(pick());"), FINE),
        (node(EXPRESS + "app.listen(process.env.PORT);\nexpress().listen(9090);"), FINE),
        (node(EXPRESS + "let port = 5000;\nport = process.env.PORT;\napp.listen(port);"), FINE),
        (CONFIGURED, FAILS),
        (node(FASTIFY.format("port: process.env.PORT")), FAILS),
        (node(FASTIFY.format('port: process.env.PORT, host: "0.0.0.0"')), FINE),
        (node("export default { port: 8787, fetch() {} };", "bun main.js"), FAILS),
        (node("export default { fetch() {} };", "bun main.js"), FINE),
        (node("Bun.serve({ port: 8787, fetch() {} });", "bun main.js"), FAILS),
        (python("gunicorn --bind 0.0.0.0:5000 main:app"), FAILS),
        (python("gunicorn --bind 127.0.0.1:$PORT main:app"), FAILS),
        (python("gunicorn --bind 0.0.0.0:8000 main:app"), WARNS),
        (python("gunicorn -b 0.0.0.0:${PORT:-5000} main:app"), FINE),
        (python("gunicorn main:app", MAIN.format("debug=True")), FINE),
        (python("uvicorn main:app --port $PORT"), FAILS),
        (python("uvicorn main:app --host 0.0.0.0 --port $PORT"), FINE),
        (python("python main.py", MAIN.format("debug=True")), FAILS),
        (python("python main.py", MAIN.format('host="0.0.0.0", port=int(os.environ["PORT"])')), FINE),
    ],
)
def test_where_the_web_process_listens(tree, expected):
    assert outcome(tree) == expected


def test_a_secret_may_hold_a_good_address():
    assert outcome(CONFIGURED, Secrets(("HOST",))) == FINE
    assert outcome(CONFIGURED, None) == WARNS


def test_an_old_fault_is_forecast_and_not_refused():
    answer = verify(write("notes.txt", "Hello"), tree=node(EXPRESS + "app.listen(5000);"))
    assert answer.verdict.allowed
    assert [(each.path, each.line) for each in answer.deploy.causes] == [("main.js", 3)]
