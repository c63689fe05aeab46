"""Which moves between two lock files are needless, in each manager's format."""

import json

import pytest

from guard.project.package_json import PackageJson
from guard.rehearsal.held_versions import needless_moves
from guard.tools.managers import MANAGERS


def npm(demands):
    packages = {}
    for asker, (spec, version) in demands.items():
        packages[f"node_modules/{asker}"] = {"version": "1.0.0", "dependencies": {"milk": spec}}
        packages[f"node_modules/{asker}/node_modules/milk"] = {"version": version}
    return json.dumps({"packages": packages})


def bun(demands):
    packages = {}
    for asker, (spec, version) in demands.items():
        packages[asker] = [f"{asker}@1.0.0", "", {"dependencies": {"milk": spec}}]
        packages[f"{asker}/milk"] = [f"milk@{version}", "", {}]
    return json.dumps({"workspaces": {"": {}}, "packages": packages})


def pnpm(demands):
    entry = "  '{}@1.0.0(tea@{version})':\n    dependencies:\n      milk: {version}(tea@1.0.0)\n"
    return "snapshots:\n" + "".join(entry.format(asker, version=each) for asker, (_, each) in demands.items())


def yarn(demands):
    return "".join(f'milk@{spec}:\n  version "{version}"\n\n' for spec, version in demands.values())


@pytest.mark.parametrize("write", [npm, bun, pnpm, yarn])
@pytest.mark.parametrize(
    ("demands", "package", "is_needless"),
    [
        pytest.param({"@shop/jug": ("^1.0.0", "1.0.0"), "pot": ("^1", "1.1.0")}, {}, False, id="it stays"),
        pytest.param({"@shop/jug": ("^1.0.0", "1.1.0")}, {}, True, id="it moves alone"),
        pytest.param(
            {"@shop/jug": ("^1.0.0", "1.1.0"), "pot": ("^1.1.0", "1.1.0")}, {}, False, id="another needs that"
        ),
        pytest.param(
            {"@shop/jug": ("^1.0.0", "1.1.0"), "pot": ("^2.0.0", "2.0.0")}, {}, True, id="another needs more"
        ),
        pytest.param(
            {"@shop/jug": ("^1.0.0", "1.1.0")}, {"resolutions": {"milk": "1.1.0"}}, False, id="an override"
        ),
    ],
)
def test_an_indirect_package_moves_only_to_a_version_that_is_needed(write, demands, package, is_needless):
    old, new = write({"@shop/jug": ("^1.0.0", "1.0.0")}).encode(), write(demands).encode()
    relocking = MANAGERS[write.__name__].fetching.relock(old, lambda path: b"")
    moves = needless_moves(relocking, old, new, PackageJson.of(package))
    assert [(move.name, move.version) for move in moves] == [("milk", "1.0.0")] * is_needless
