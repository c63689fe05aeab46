import pytest

from guard.testing import delete, verify, write

TESTS = 'import { tax } from "./tax";\nit("adds", () => tax());\nit("rounds", () => tax());\n'
TREE = {"tax.ts": "export function tax() {}\n", "tax.test.ts": TESTS, "tsconfig.json": '{"strict": true}'}


def kinds(*operations, tree=TREE):
    warnings = verify(*operations, tree=tree).verdict.warnings
    return [found.details["kind"] for found in warnings if found.code == "checks_weakened"]


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.ts", "\ufeff// @ts-nocheck\r\n", "suppression"),
        ("a.js", "/* eslint-disable */", "suppression"),
        ("a.py", "# ruff: noqa\r\n", "suppression"),
        ("a.py", "# type: ignore\nimport os\n", "suppression"),
        ("tsconfig.json", '{"strict": false}', "strictness"),
        ("tsconfig.json", "{}", "strictness"),
        ("tax.test.ts", TESTS.replace('it("adds', 'it.only("adds'), "skipped_test"),
        ("test_a.py", "@pytest.mark.skip\ndef test_a(): ...\n", "skipped_test"),
        ("tax.test.ts", TESTS.replace('it("adds', '// it("adds'), "deleted_test"),
    ],
)
def test_a_weakened_check(path, text, kind):
    assert kinds(write(path, text)) == [kind]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "/* eslint-disable no-console */\nconst a = '// @ts-nocheck';"),
        ("a.py", "# ruff: noqa: E501\nimport os  # type: ignore\n"),
        ("test_a.py", "@pytest.mark.skipif(WINDOWS, reason='')\ndef test_a(): ...\n"),
        ("tax.test.ts", TESTS.replace("adds", "sums")),
    ],
)
def test_narrow_suppressions_and_renamed_tests_pass(path, text):
    assert kinds(write(path, text)) == []


def test_tests_may_move_or_go_with_their_code():
    gone = delete("tax.test.ts")
    assert kinds(gone) == ["deleted_test"]
    assert kinds(gone, write("vat.test.ts", TESTS)) == []
    assert kinds(gone, delete("tax.ts")) == []
    assert kinds(gone, write("tax.ts", "export function vat() {}\n")) == []


def test_a_suppression_may_move():
    assert kinds(delete("a.ts"), write("b.ts", "// @ts-nocheck"), tree={"a.ts": "// @ts-nocheck"}) == []


def test_the_policy_changes_alone():
    assert kinds(write("guard.toml"), write("a.ts")) == ["policy"]
    assert kinds(write("guard.toml"), write("README.md")) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/routeTree.gen.ts", "/* eslint-disable */\n// @ts-nocheck\n"),
        ("src/__generated__/types.ts", "// @ts-nocheck\n"),
        ("api.ts", "/* eslint-disable */\n/**\n * This file was auto-generated. Do not edit.\n */\n"),
        ("shop_pb2.py", "# ruff: noqa\n"),
    ],
)
def test_a_generated_file_may_turn_checkers_off(path, text):
    assert kinds(write(path, text)) == []
