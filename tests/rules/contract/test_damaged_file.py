import pytest

from guard.testing import codes, verify, write

BLOCK = "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"
MARKER = ">>>>>>> REPLACE\n"
NODE = {"package.json": '{"scripts": {"start": "node s.js"}}', "s.js": 'require("http").createServer();\n'}

DAMAGED = {
    "a marker in styles": ("a.css", "p {}\n" + MARKER, "damaged_file"),
    "a marker in a document": ("README.md", "# Shop\n" + MARKER, "damaged_file"),
    "a marker in JSON": ("a.json", '{"a": 1}\n' + MARKER, "syntax_error"),
    "a patch's end": ("a.yml", "a: 1\n*** End Patch\n", "damaged_file"),
    "a fenced page": ("a.html", "```html\n<p>a</p>\n```\n", "damaged_file"),
    "a last fence": ("a.yml", "a: 1\n```\n", "damaged_file"),
    "escapes in YAML": ("a.yml", r"a:\n  b: 1\n", "damaged_file"),
    "escapes in JSON": ("a.json", r'{\n  "a": 1\n}', "syntax_error"),
    "escapes in one rule": ("a.css", "a {}\np {\\n  color: red }\n", "damaged_file"),
    "escapes after a comment": ("a.py", r"# Shop\nimport os\n\nprint(os)\n", "damaged_file"),
    "a notice ends a new file": ("a.html", "<p>a</p>\n... [truncated]\n", "elided_code"),
    "a notice in code": ("a.js", "f();\n[... 120 lines truncated ...]\ng();\n", "syntax_error"),
}
SHOWN = {
    "a fenced example": ("a.md", f"```\n{BLOCK}```\n"),
    "a fixture": ("fixtures/a.css", MARKER),
    "a prompt": ("prompts/edit.j2", MARKER),
    "a template string": ("a.js", f"type A = {{| a: 1 |}};\nf(`\n{MARKER}`);\n"),
    "an example in a page": ("a.html", f"<pre>\n{MARKER}</pre>\n"),
    "a here-document": ("a.sh", f"cat <<'END'\n{MARKER}END\n"),
    "escapes in strings": ("a.sh", r"printf 'a\n\nb\n'"),
    "a minified page": ("a.html", r"<script>a.split(/\n\n/)</script>"),
    "a log": ("build.log", "a\n... [truncated]\n"),
}
# esbuild rejects each of these.
SLIPS = {
    "quotes in a string": 'const a = "for "slow" savers";',
    "apostrophes in a string": "const a = 'it's Al's';",
    "quotes in an attribute": 'const a = <p title="for "slow" savers" />;',
    "a default import with as": 'import A as B from "a";',
    "a star without a name": 'import * from "a";',
    "no from": 'import { a } "a";',
    "an import in an import": 'import {\nimport { a } from "a";\n b } from "b";',
    "a colon in an import": 'import { a: b } from "a";',
    "a default declaration": "export default const a = 1;",
    "a hyphen in a name": "const my-name = 1;",
    "prose": "Here is your updated file now\nf();",
    "no value": "const a = ;",
    "an escaped break": r"f();\ng();",
    "an escaped quote": r"f(\`a\`, \`b\`, `);",
    "a divider": "f();\n=======\ng();",
    "an entity": "f((a) =&gt; a);",
    "curly quotes": "f(\u201ca b\u201d);",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("path", "text", "code"), DAMAGED.values(), ids=DAMAGED)
def test_damage_is_refused(path, text, code, line_end):
    assert codes(verify(write(path, text.replace("\n", line_end))).verdict.refusals) == [code]


@pytest.mark.parametrize(("path", "text"), SHOWN.values(), ids=SHOWN)
def test_a_file_may_show_damage(path, text):
    assert codes(verify(write(path, text)).verdict.refusals) == []


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_what_no_grammar_takes_is_refused(text):
    assert codes(verify(write("a.tsx", text)).verdict.refusals) == ["syntax_error"]


def test_an_emptied_server_exits():
    refusals = verify(write("s.js", "\n"), tree=NODE).verdict.refusals
    assert [each.details["fails"] for each in refusals if each.code == "damaged_file"] == ["web_exited"]


@pytest.mark.parametrize(("path", "allowed"), [("a.html", False), ("partials/a.html", True), ("a.css", True)])
def test_of_other_files_only_a_page_may_not_be_emptied(path, allowed):
    assert verify(write(path, ""), tree={path: "a"}).verdict.allowed is allowed


def test_a_file_by_which_the_app_is_detected_may_not_be_emptied():
    tree = {"requirements.txt": "flask\n", "app.py": "from flask import Flask\n\napp = Flask(__name__)\n"}
    assert "damaged_file" in codes(verify(write("app.py", ""), tree=tree).verdict.refusals)


def test_a_tagged_template_may_have_type_arguments():
    verdict = verify(
        write("a.ts", "export const n = (sql) => sql<number>`a` + sql<Array<{ a: 1 }>>`a`;\n")
    ).verdict
    assert not verdict.refusals
    assert not verdict.warnings
