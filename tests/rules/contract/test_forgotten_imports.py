"""An import of a package that is not listed, and a name in a page that lacks its import."""

import json

import pytest

from guard.testing import verify, write

REFUSES, WARNS, FINE = "refuses", "warns", "fine"
PAGE = '<script type="module" src="/src/main.tsx"></script>'
CDN = {"index.html": PAGE + '<script src="https://cdn.example/sweetalert2.js"></script>'}


def outcome(code, tree, path, text):
    verdict = verify(write(path, text), tree=tree).verdict
    refuses, warns = (
        any(each.code == code for each in found) for found in (verdict.refusals, verdict.warnings)
    )
    return REFUSES if refuses else WARNS if warns else FINE


def app(*names, **scripts):
    listed = {"dependencies": dict.fromkeys(("vite", *names), "1.0.0")}
    locked = {f"node_modules/{name}": {"version": "1.0.0"} for name in listed["dependencies"]}
    return {
        "package.json": json.dumps(
            {"type": "module", "scripts": {"build": "vite build", **scripts}, **listed}
        ),
        "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": {"": listed, **locked}}),
        "index.html": PAGE,
        "src/main.tsx": "",
        "server.js": "",
    }


NAMES = {
    "a hook": ("useEffect()", {}, REFUSES),
    "React as a value": ("React.useId()", {}, REFUSES),
    "a component": ("<Card />", {}, REFUSES),
    "a component with a global's name": ("<Lock />", {}, REFUSES),
    "a browser's global": ("new Image()", {}, FINE),
    "a vendor's global": ("new webkitAudioThing()", {}, WARNS),
    "types": ("[{} as React.CSSProperties, {} as (row: Row) => void, {} as typeof other]", {}, FINE),
    "an element's id": ("board.focus()", {"index.html": PAGE + "<p id=board>"}, WARNS),
    "an inline script": ("track()", {"index.html": PAGE + "<script>function track() {}</script>"}, WARNS),
    "a script from elsewhere": ("Swal.fire()", CDN, WARNS),
    "a hook beside a script from elsewhere": ("useEffect()", CDN, REFUSES),
    "a define": ("version", {"vite.config.js": "export default { define: { version: 1 } };"}, WARNS),
    "a declaration": ("version", {"src/env.d.ts": "declare const version: string;"}, FINE),
    "an auto-import": ("useEffect()", app("unplugin-auto-import"), FINE),
    "a Dockerfile": ("useEffect()", {"Dockerfile": "FROM node"}, REFUSES),
    "a file that no page loads": ("useEffect()", {"index.html": "<p>Hi</p>"}, WARNS),
}


@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_a_page(name):
    use, more, expected = NAMES[name]
    assert outcome("undefined_name", app() | more, "src/main.tsx", f"export default () => {use};") == expected


def binary_lock(names):
    tree = {path: text for path, text in app().items() if path != "package-lock.json"}
    return tree | {"bun.lockb": b"#!/usr/bin/env bun\nbun-lockfile-format-v0\n\0\xff" + names}


PACKAGES = {
    "an unrelated plugin": (app("vite-plugin-compression2"), "qrcode", REFUSES),
    "a plugin's own module": (app("unocss"), "uno.css", WARNS),
    "a generated module": (app("vite-plugin-pages"), "generated-routes", WARNS),
    "a file of the same name": (app() | {"src/ui/sonner.tsx": ""}, "sonner", REFUSES),
    "a binary lock file without it": (binary_lock(b"vite"), "qrcode", REFUSES),
    "a binary lock file with it": (binary_lock(b"viteqrcode"), "qrcode", WARNS),
}


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_in_a_page(name):
    tree, specifier, expected = PACKAGES[name]
    assert outcome("missing_package", tree, "src/main.tsx", f'import "{specifier}";') == expected


def test_a_plugin_serves_nothing_to_the_server():
    tree = app("vite-plugin-compression", start="node server.js")
    assert outcome("missing_package", tree, "server.js", 'import "compression";') == REFUSES


IMAGES = {
    "plain": ("node:22", "npm ci --omit=dev", REFUSES),
    "with system packages": ("node:22", "apk add curl && \\\r\n  npm install", REFUSES),
    "installs more": ("node:22", "npm ci && npm install qrcode", FINE),
    "runs a script": ("node:22", "npm ci && ./setup.sh", FINE),
    "another's image": ("shop/base", "npm ci", FINE),
}


@pytest.mark.parametrize("name", IMAGES)
def test_a_dockerfile(name):
    image, install, expected = IMAGES[name]
    tree = app() | {"Dockerfile": f"FROM {image}\nCOPY . .\nRUN {install}\nCMD node server.js\n"}
    assert outcome("missing_package", tree, "server.js", 'import "qrcode";') == expected


@pytest.mark.parametrize(
    ("module", "expected"), [("pandas", REFUSES), ("cgi", FINE)], ids=["absent", "older"]
)
def test_a_dockerfile_for_python(module, expected):
    dockerfile = "FROM python:3.11\nCOPY . .\nRUN pip install -r requirements.txt\nCMD python app.py\n"
    tree = {"Dockerfile": dockerfile, "requirements.txt": "flask\n", "app.py": ""}
    assert (
        outcome("missing_package", tree, "app.py", f"import {module}, flask\napp = flask.Flask(__name__)\n")
        == expected
    )


def test_what_packages_export_is_named_as_unchecked():
    unchecked = verify(write("src/main.tsx", "export {};"), tree=app()).deploy.unchecked
    assert any("names that packages export" in sentence for sentence in unchecked)
