"""What each step of a build loads, and what the forecast says that it left out."""

import json

import pytest

from guard.testing import delete, verify, write

BUILD, START = "build_failed", "web_exited"
BROKEN = 'import { x } from "./gone.js";\nexport default () => x;\n'
COMMONJS = "module.exports = { plugins: {} };\n"


def package(needs, **scripts):
    return {"package.json": json.dumps({"type": "module", "dependencies": needs, "scripts": scripts})}


def vite(build="vite build", **scripts):
    page = {"index.html": '<script type="module" src="./main.js"></script>', "main.js": "console.log(1);"}
    return {**package({"vite": "6.3.5", "tailwindcss": "3.4.17"}, build=build, **scripts), **page}


def nextjs(version, build="next build"):
    needs = {"next": version, "react": "19.0.0"}
    return {**package(needs, build=build), "app/page.jsx": "export default () => <p />;"}


def esbuild(flags, text):
    build = f"esbuild server/main.ts --platform=node --outdir=dist {flags}"
    return {**package({"esbuild": "0.25.0"}, build=build, start="node dist/main.js"), "server/main.ts": text}


def deploy(tree):
    removed = [] if "index.html" in tree else [delete("index.html")]
    return verify(*removed, *(write(path, text) for path, text in tree.items())).deploy


STYLED = {**vite(), "main.js": 'import "./site.css";', "site.css": "p { color: red }"}
TAILWIND = {**STYLED, "postcss.config.js": "export default { plugins: { tailwindcss: {} } };"}
LINKED = {**vite(), "index.html": '<link rel="stylesheet" href="/a.css">', "postcss.config.js": COMMONJS}
TESTED = vite("bun test && vite build", test="bun test")
LACKING = {
    "a.js": "export const a = 1;",
    "app/page.jsx": 'import { b } from "../a";\nexport default () => b;',
}
PASSED_ON = {
    **vite(),
    "a.js": "export const a = 1;",
    "b.js": 'export { a, gone as b } from "./a.js";',
    "c.js": 'export { a, b as c } from "./b.js";',
}
EXTERNAL = "--bundle --packages=external"
CASES = {
    "a step after bun test": ({**TESTED, "main.js": BROKEN}, BUILD),
    "a test that cannot load": ({**TESTED, "a.test.ts": BROKEN}, BUILD),
    "a test with the runner's globals": ({**TESTED, "a.test.ts": 'test("a", () => {});'}, ""),
    "a test for another runner": ({**TESTED, "a.test.ts": 'import { it } from "vitest";\nit("a");'}, ""),
    "a test beside a mock": ({**TESTED, "a.test.ts": BROKEN, "b.test.ts": 'mock.module("a", f);'}, ""),
    "a test that is filtered out": ({**vite("bun test ./api && vite build"), "a.test.ts": BROKEN}, ""),
    "a script that is named test": ({**vite("bun run test", test="vite build"), "main.js": BROKEN}, BUILD),
    "esbuild bundles": (esbuild(EXTERNAL, BROKEN), BUILD),
    "esbuild only compiles": (esbuild("", BROKEN), ""),
    "esbuild has a flag of unknown effect": (esbuild("--bundle --external:./gone.js", BROKEN), ""),
    "esbuild bundles a package": (esbuild("--bundle", 'import "stripe";'), BUILD),
    "esbuild leaves a package to the start": (esbuild(EXTERNAL, 'import "stripe";'), START),
    "PostCSS in CommonJS": ({**STYLED, "postcss.config.js": COMMONJS}, BUILD),
    "PostCSS for a linked sheet": ({**LINKED, "a.css": "p { color: red }"}, BUILD),
    "PostCSS and a public sheet": ({**LINKED, "public/a.css": "p { color: red }"}, ""),
    "PostCSS in a .cjs file": ({**STYLED, "postcss.config.cjs": COMMONJS}, ""),
    "PostCSS with no style sheet": ({**vite(), "postcss.config.js": COMMONJS}, ""),
    "PostCSS with other settings": ({**STYLED, "postcss.config.js": COMMONJS, ".postcssrc": "{}"}, ""),
    "Tailwind in CommonJS": ({**TAILWIND, "tailwind.config.js": COMMONJS}, ""),
    "Tailwind lacks a package": ({**TAILWIND, "tailwind.config.js": 'require("stripe");'}, BUILD),
    "Next.js's settings in CommonJS": ({**nextjs("16.0.10"), "next.config.js": COMMONJS}, BUILD),
    "middleware": ({**nextjs("15.5.4"), "middleware.js": BROKEN}, BUILD),
    "middleware away from the pages": ({**nextjs("15.5.4"), "src/middleware.js": BROKEN}, ""),
    "proxy": ({**nextjs("16.0.10"), "proxy.js": BROKEN}, BUILD),
    "proxy before 16": ({**nextjs("15.5.4"), "proxy.js": BROKEN}, ""),
    "not-found": ({**nextjs("15.5.4"), "app/not-found.js": BROKEN}, BUILD),
    "not-found with no page": ({**nextjs("15.5.4"), "app/a/not-found.js": BROKEN}, ""),
    "a missing export under Turbopack": ({**nextjs("16.0.10"), **LACKING}, BUILD),
    "a missing export under webpack": ({**nextjs("16.0.10", "next build --webpack"), **LACKING}, ""),
    "a name is passed on and used": ({**PASSED_ON, "main.js": 'import { c } from "./c.js";\nc();'}, BUILD),
    "a name is only passed on": ({**PASSED_ON, "main.js": 'import { a } from "./c.js";\na();'}, ""),
    "Nuxt's #shared": (
        {
            **package({"nuxt": "4.0.0"}, build="nuxt build", start="node .output/server/index.mjs"),
            "app/app.vue": '<script setup>\nimport { a } from "#shared/gone";\na();\n</script>',
        },
        BUILD,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_forecast_follows_the_steps(name):
    tree, stage = CASES[name]
    assert deploy(tree).forecast == stage


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        pytest.param(TESTED, "tests pass", id="tests"),
        pytest.param(vite("bun build a.ts && vite build"), "`bun build a.ts`", id="a command of Bun's"),
        pytest.param(vite(" && ".join(["vite build"] * 51)), "too many", id="too many steps"),
        pytest.param(vite(postinstall="patch-package"), "postinstall", id="a script of the install"),
        pytest.param(vite(), "names that packages export", id="packages"),
        pytest.param(
            {**nextjs("16.0.10"), "app/a/default.js": BROKEN}, "app/a/default.js", id="a convention"
        ),
    ],
)
def test_what_is_left_out_is_named(tree, words):
    assert words in " ".join(deploy(tree).unchecked)
