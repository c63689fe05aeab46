"""Small valid Apps, which between them use what the readers of code know."""

NODE = {
    "package.json": '{"type": "module", "scripts": {"start": "node main.js"}}\n',
    "main.js": 'import "./lib.js";\n',
    "lib.js": "export const one = 1;\nexport default one;\n",
}
PYTHON_APP = {"basemodo.toml": '[web]\ncommand = "python main.py"\n', "requirements.txt": "flask\n"}
BUNDLED = {
    "package.json": '{"scripts": {"build": "tsc && vite build"}, "devDependencies": {"vite": "6"}}\n',
    "index.html": '<script type="module" src="/src/main.ts"></script>\n',
    "src/main.ts": 'import "./App.vue";\nimport "./Card.svelte";\n',
    "src/lib.ts": "export const one = 1;\nexport type Row = {};\n",
}

JAVASCRIPT = {
    "main.js": """#!/usr/bin/env node
import http from "node:http";
import first, { one as two } from "./lib.js";
export * as all from "./lib.js";
import "./old.cjs";
// A comment, with a 'quote.
const { PORT = 3000, KEY } = process.env;
const text = `a ${two / 2} ${`b${first}`}`, found = /[/"]+/g.test(text);
class Shop extends Map { #rows = []; static open() { return new Shop(); } }
async function load(name) { if (name && found) { return await import(`./${name}.js`); } }
if (!KEY) throw new Error("No key");
try { load("lib").then((it) => it.one).catch(() => {}); } catch { Shop.open(); }
http.createServer((request, response) => { response.end(text); }).listen(PORT, "0.0.0.0");
""",
    "old.cjs": """const { join } = require(/* why */ "path");
const data = require.resolve("./lib.js");
exports.name = join(__dirname, "a" + data);
module.exports = { ...exports, run() {}, other: require("fs") };
""",
}
TYPESCRIPT = {
    "src/main.ts": """/// <reference path="./lib.ts" />
import type { Row } from "./lib";
import { one, type Row as Other } from "./lib.js";
import "./view";
export enum Kind { A = 1, B }
declare module "x" { export const y: number; }
namespace Inner { export const z = <T,>(a: T): T => a; }
export interface Shape<T extends Row = Other> { rows: Array<Map<string, T>>; }
export abstract class Base { constructor(private readonly id: number) {} }
const pages = import.meta.glob("./*.ts") satisfies object, key = import.meta.env.VITE_KEY!;
export default { one, pages, key } as const;
""",
    "src/view.tsx": """"use client";
import { one } from "./lib";
export const View = ({ rows }: { rows: string[] }) => (
  <ul className="a" {...rows}>It's {rows.map((row) => <li key={row}>{one > 0 && <b />}</li>)}</ul>
);
""",
}
PYTHON = {
    "main.py": '''# -*- coding: utf-8 -*-
"""An App."""
import os, importlib
from typing import TYPE_CHECKING
from flask import Flask
from shop import (cart as basket,
    tax)
if TYPE_CHECKING:
    import shop.cart
try:
    import ujson as json
except ImportError:
    json = None
app = Flask(__name__)
KEY = os.environ["KEY"] + \\
    f"{tax!r:>{10}} {'a'}" + r'\\d'
@app.route("/")
def home(rows=[n for n in range(3) if n], *more):
    match rows:
        case [first, *_]: return lambda: importlib.import_module("shop.cart")
    return basket.total(rows) if rows else more
if __name__ == "__main__":
    app.run(host="0.0.0.0", port=int(os.getenv("PORT", 8000)))
''',
    "shop/__init__.py": 'from .cart import *\nfrom . import cart\n__all__ = ["cart", "tax"]\ntax = 1\n',
    "shop/cart.py": "class Cart:\n    rows: list = []\ndef total(rows):\n    return sum(rows)\n",
    "settings.py": 'INSTALLED_APPS = ["shop", "shop.cart.Cart"]\nROOT_URLCONF = "shop.cart"\n',
}
COMPONENTS = {
    "src/App.vue": """<script setup lang="ts" generic="T extends Array<string>">
import { one } from "./lib";
</script>
<!-- <script>no</script> -->
<template><div :a="one > 0"><template v-if="one">{{ one }}</template><img src="./a.png"></div></template>
<style scoped lang="scss">@import "./a.css";</style>
""",
    "src/Card.svelte": """<script context="module">export const a = 1;</script>
<script>import { one } from "./lib"; export let rows;</script>
<svelte:head><script src="/a.js"></script></svelte:head>
{#each rows as row}<p on:click={() => one < 2}>{`${row}`}</p>{/each}
""",
    "src/pages/index.astro": """---
import Card from "../Card.svelte";
const { title } = Astro.props;
---
<Card client:load rows={[title]} />{title && <b>{title}</b>}
<script>import "../lib";</script>
""",
}
PAGES = {
    "index.html": """<!doctype html>
<base href="/"><link rel="stylesheet" href="a.css?v=1#x">
<!-- <script src="gone.js"></script> -->
<script type="importmap">{"imports": {"lib": "./lib.js", "all/": "./"}}</script>
<script type=module>import one from "lib";</script>
<script src='lib.js' defer></script><style>@import "a.css";</style>
<a href="a%20b.html">&amp;</a><img srcset="a.png 1x, b.png 2x"><textarea><script></textarea>
""",
    "a.css": '@import url("b.scss") all;\n/* @import */\na { background: url(a.png); content: "}"; }\n',
    "b.scss": '@use "sass:math" as m;\n// A comment.\n@import "a", "a.css";\n.a { .b { top: #{1 + 2}; } }\n',
}
SETTINGS = {
    "tsconfig.json": """{ // A comment.
  "extends": ["./base.json"],
  "compilerOptions": {"baseUrl": ".", "rootDirs": ["src", "made"], "paths": {
    "@/*": ["src/*", "made/*"],
    "lib": ["src/lib.ts"],
  }},
  "include": ["src/**/*", "*.ts"], "exclude": ["**/old"], "references": [{"path": "./base.json"}],
}
""",
    "base.json": '{"compilerOptions": {"strict": true, "moduleResolution": "bundler"}, "files": []}\n',
    "vite.config.js": """import path from "node:path";
export default defineConfig({ root: ".", resolve: { alias: {
  "~": path.resolve(__dirname, "src"),
  money: fileURLToPath(new URL("./src/lib.ts", import.meta.url)),
} }, build: { rollupOptions: { input: ["index.html"], external: ["x"] } } });
""",
    "package.json": """{"name": "shop", "scripts": {"build": "tsc -b && vite build"},
"workspaces": ["libs/*"],
"imports": {
"#in/*": {"import": "./src/*.ts", "default": ["./src/lib.ts"]},
"#lib": "./src/lib.ts"}, "exports": {"./*": "./src/*.ts"},
"devDependencies": {"vite": "6", "typescript": "5"}}
""",
    "src/main.ts": 'import "@/lib";\nimport "~/lib";\nimport "#in/lib";\nimport "shop/lib";\n',
}
COMMANDS = {
    "package.json": """{"scripts": {
"prestart": "npm run build -- --fast",
"build": "cd . && sh ./start.sh; echo 'a b' | cat > out",
"start": "cross-env A=1 node --import ./lib.js -r dotenv/config main.js --port ${PORT:-3000} || exit 1"}}
""",
    "start.sh": 'set -e\nexport A="$(pwd)"\nif true; then node lib.js; fi\nexec node main.js "$@"\n',
    "Procfile": "release: node lib.js\nweb: npm start\n",
    "basemodo.toml": "[web]\ncommand = \"sh -c 'npm run start' && uvicorn main:app --host 0.0.0.0\"\n",
}
DOCKERFILE = {
    "Dockerfile": """# syntax=docker/dockerfile:1
ARG VERSION=22
FROM node:${VERSION} AS build
WORKDIR /app
COPY --chown=node ["package.json", "./"]
COPY . .
RUN npm install && \\
    node lib.js
RUN <<END
echo a
END
ENV PORT=3000 A="b c"
EXPOSE 3000
ENTRYPOINT ["node"]
CMD ["main.js"]
"""
}
REQUIREMENTS = {
    "requirements.txt": """-r more.txt
--index-url https://registry.example/simple
Flask[async,dotenv]>=3.0,<4 ; python_version >= "3.9"  # The server.
six==1.16.0 \\
    --hash=sha256:00
money @ https://registry.example/money.whl
""",
    "more.txt": "-r requirements.txt\nrequests~=2.0\n",
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask>=3"]\n[tool.a]\nc.d = { e = [1] }\n',
}
MIGRATOR = NODE | {
    "main.js": """import { DatabaseSync } from "node:sqlite";
import { readdirSync, readFileSync } from "node:fs";
const db = new DatabaseSync(process.env.BASEMODO_DB);
for (const name of readdirSync("migrations")) if (name.endsWith(".sql")) db.exec(readFileSync(name));
"""
}
MIGRATIONS = {
    "migrations/0001_notes.sql": """-- The notes.
CREATE TABLE notes (id INTEGER PRIMARY KEY, "text" TEXT CHECK (length("text") < 99), `old` DEFAULT 'a;b');
CREATE INDEX by_text ON notes ("text");
CREATE VIRTUAL TABLE search USING fts5(body);
/* A trigger; with a body. */
CREATE TRIGGER copy AFTER INSERT ON notes BEGIN INSERT INTO search VALUES (new."text"); SELECT 1; END;
INSERT INTO notes ("text") VALUES ('it''s'), (hex(zeroblob(9)));
""",
    "migrations/0002_tags.sql": """BEGIN;
CREATE VIEW seen AS WITH a AS (SELECT id FROM notes) SELECT * FROM a, a b WHERE a.id IN (SELECT 1);
INSERT INTO notes ("text") SELECT "text" FROM notes WHERE "text" LIKE '%i%';
ALTER TABLE notes ADD tag TEXT;
ALTER TABLE notes RENAME COLUMN tag TO label;
ALTER TABLE notes DROP COLUMN old;
COMMIT;
-- migrate:down
DROP TABLE IF EXISTS notes;
""",
}
