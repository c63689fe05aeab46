"""`guard rules`: the rules in force, and what each code means."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..model.errors import InputError
from ..model.verdict import Strictness
from ..reports.json import dump
from ..reports.style import BOLD, Style
from ..session.session import Session
from . import flags
from .flags import one_of, options_of
from .output import style_of, write

if TYPE_CHECKING:
    from ..engine.ruleset import RuleSet


def add_rules(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="a finding's code, such as stale_base")
    parser.add_argument("--strictness", **one_of(Strictness), help="as for verify: adds the contract's rules")
    flags.add_policy_argument(parser)
    flags.add_layer_arguments(parser)
    parser.set_defaults(checks_policy=True)
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def run_rules(arguments: Namespace) -> int:
    """Lists the rules in force, or explains one code."""
    session = Session(options_of(arguments))
    # A code that is asked for may be the contract's.
    strictness = arguments.strictness or (arguments.code and Strictness.CI)
    ruleset = session.rules(
        None, Strictness(strictness) if strictness else None, flags.app_of_layers(arguments)
    )
    if arguments.code is None:
        document, lines = _listing(ruleset), _listing_lines
    else:
        document, lines = _explanation(ruleset, arguments.code), _explanation_lines
    text = dump(document) if arguments.json else "\n".join(lines(document, style_of(sys.stdout))) + "\n"
    write(sys.stdout, text)
    return 0


def _listing(ruleset: "RuleSet") -> dict[str, Any]:
    """A ListRulesResponse, in its JSON form."""
    from ..engine.runner import summary

    rules = [
        {
            "id": rule.id,
            "summary": summary(rule),
            "codes": [{"code": code.name, "level": ruleset.levels[code.name].name} for code in rule.codes],
        }
        for rule in ruleset.rules
    ]
    return {"rules": rules, "policy_digest": ruleset.digest}


def _explanation(ruleset: "RuleSet", asked: str) -> dict[str, Any]:
    from ..text.words import nearest

    for rule in ruleset.rules:
        for code in rule.codes:
            if code.name.lower() == asked.lower():
                return {
                    "code": code.name,
                    "rule": rule.id,
                    "level": ruleset.levels[code.name].name,
                    "fixed": code.fixed,
                    "meaning": code.meaning,
                    "details": dict(code.details),
                    "docs": f"{code.page}#{code.name}",
                }
    if codes := [code.name for rule in ruleset.rules if rule.id == asked for code in rule.codes]:
        raise InputError(
            f"`{asked}` is a rule, not a code.", f"Ask for one of its codes: {', '.join(codes)}."
        )
    raise InputError(f"There is no code `{asked}`.", nearest(asked, ruleset.codes))


def _listing_lines(document: dict[str, Any], style: Style) -> Iterator[str]:
    for rule in document["rules"]:
        yield style.paint(style.escape(rule["id"]), BOLD)
        yield from style.wrap("  ", rule["summary"])
        for code in rule["codes"]:
            yield f"    {code['level'].lower():<7}{style.escape(code['code'])}"
    yield "\n`guard rules CODE` explains a code."


def _explanation_lines(document: dict[str, Any], style: Style) -> Iterator[str]:
    yield style.paint(style.escape(document["code"]), BOLD)
    yield from style.wrap("  ", document["meaning"])
    yield ""
    relaxed = "no level or waiver relaxes it" if document["fixed"] else "a policy may change or waive it"
    yield from style.wrap("  rule: ", document["rule"])
    yield from style.wrap("  level: ", f"{document['level'].lower()}; {relaxed}")
    for name, meaning in document["details"].items():
        yield from style.wrap("  detail: ", f"`{name}`: {meaning}")
    yield from style.wrap("  docs: ", document["docs"])
