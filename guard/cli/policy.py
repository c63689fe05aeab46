"""`guard policy`: a policy's own tests, and what its layers come to."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..control.boundary import masked
from ..engine.custom import CustomRule
from ..engine.guard import rules_for
from ..engine.policy_folder import FIRST
from ..engine.rule import Rule
from ..engine.ruleset import RuleSet
from ..engine.tenants import useless_waivers
from ..keys.mask import mask
from ..model.verdict import Strictness
from ..reports.json import dump
from ..session.session import Session
from ..text.settings import model_of
from . import flags
from .flags import one_of, options_of
from .output import style_of, write
from .policy_cases import case_files, differences

_DEFAULT = "default"


def add_policy(parser: ArgumentParser) -> None:
    parser.set_defaults(checks_policy=True)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    test = actions.add_parser("test", help="run cases against the policy")
    test.epilog = "Exit status: 0 all as expected, 1 a difference, 2 could not run."
    test.add_argument("cases", metavar="DIR", help="JSON files, each with a `request` and its `refusals`")
    test.set_defaults(action=_test)
    show = actions.add_parser("show", help="print what is in force, and from which layer")
    show.add_argument("--strictness", **one_of(Strictness), default="ci", help="for the contract's levels")
    flags.add_layer_arguments(show)
    show.set_defaults(action=_show)
    for action in (test, show):
        flags.add_policy_argument(action)
        action.add_argument("--json", action="store_true", help="print one JSON document")


def run_policy(arguments: Namespace) -> int:
    """Tests a policy against cases, or shows what is in force for an App."""
    status, document, lines = arguments.action(arguments)
    escape = style_of(sys.stdout).escape
    write(sys.stdout, dump(document) if arguments.json else "".join(f"{escape(line)}\n" for line in lines))
    return int(status)


def _test(arguments: Namespace) -> tuple[int, dict[str, Any], list[str]]:
    folder, files = Path(arguments.cases), case_files(arguments.cases)
    if arguments.policy is None:
        beside = (folder, folder.parent)
        arguments.policy = next((str(each) for each in beside if (each / FIRST).is_file()), None)
    guard = Session(options_of(arguments)).guard()
    with redirect_stdout(sys.stderr):
        failures = {mask(str(file)): found for file in files if (found := differences(guard, file))}
    warnings = [mask(each) for each in useless_waivers(guard, datetime.now(UTC))]
    policy = mask(arguments.policy or "the defaults")
    lines = [f"failed {file}: {each}" for file, found in failures.items() for each in found]
    lines += [f"warning: {each}" for each in warnings]
    lines += [f"{len(files) - len(failures)} of {len(files)} cases passed under {policy}."]
    return bool(failures), {"cases": len(files), "failures": failures, "warnings": warnings}, lines


def _show(arguments: Namespace) -> tuple[int, dict[str, Any], list[str]]:
    session = Session(options_of(arguments))
    guard, app = session.guard(), flags.app_of_layers(arguments)
    document = masked(_in_force(rules_for(guard, app, Strictness(arguments.strictness))))
    return 0, document, list(_lines(document))


def _in_force(ruleset: RuleSet) -> dict[str, Any]:
    def entries(table: str) -> list[dict[str, Any]]:
        return [
            {**entry.model_dump(mode="json", exclude_none=True), "layer": layer.place}
            for layer in ruleset.layers
            for entry in getattr(layer.values, table)
        ]

    def valued(value: object, origin: tuple[object, str] | None) -> dict[str, Any]:
        return {"value": value, "layer": origin[1] if origin else _DEFAULT}

    return {
        "policy_digest": ruleset.digest,
        "layers": [layer.place for layer in ruleset.layers],
        "min_strictness": ruleset.min_strictness.value,
        "levels": {
            code: valued(level.value, ruleset.chosen.get(code)) for code, level in ruleset.levels.items()
        },
        "settings": {
            f"{rule.id}.{key}": valued(value, ruleset.settings.get(rule.id, {}).get(key))
            for rule in ruleset.rules
            if not isinstance(rule, CustomRule)
            for key, value in _as_json(rule).items()
        },
        "locked": dict(ruleset.locked),
        **{table: entries(table) for table in ("custom", "keys", "waivers")},
        "overruled": [
            {"layer": layer.place, "table": location[0], "code": code}
            for layer, location, code in ruleset.overruled
        ],
    }


def _lines(document: dict[str, Any]) -> Iterator[str]:
    """What the layers changed. The JSON form also has every default."""
    yield f"digest: {document['policy_digest']}"
    yield f"layers: {', '.join(document['layers'])}"
    yield f"min_strictness: {document['min_strictness']}"
    for title, table in (("level", "levels"), ("setting", "settings")):
        for name, each in document[table].items():
            if each["layer"] != _DEFAULT:
                yield f"{title}: {name} = {each['value']} ({each['layer']})"
    yield from (f"locked: {code} ({place})" for code, place in document["locked"].items())
    for each in document["custom"]:
        yield f"custom: {each['code']} = {document['levels'][each['code']]['value']} ({each['layer']})"
    yield from (f"key: {each['name']}, {each['prefix']}… ({each['layer']})" for each in document["keys"])
    yield from (f"waiver: {each['code']}: {each['reason']} ({each['layer']})" for each in document["waivers"])
    for each in document["overruled"]:
        yield f"void, since {each['code']} is locked: its entry in `{each['table']}` ({each['layer']})"
    yield "All else has its default; --json lists that too."


def _as_json(rule: Rule) -> dict[str, Any]:
    return model_of(type(rule.settings)).model_construct(**dict(rule.settings)).model_dump(mode="json")
