"""Compiles and runs the `when` of a custom rule, with Google's CEL. It is imported at the first of them."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from ..manifest.schema import Manifest
from ..spelling import nearest
from ..toml import dotted_fields
from .variables import OF_A_FILE, OF_THE_CHANGE

_STRING = re.compile(r"""(?s)'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\"""")
_MANIFEST_KEY = re.compile(r"(?<![\w.])(?:manifest|live)((?:\.\w++(?!\()){1,2})")
_CAUSE = re.compile(r"^\w+: (?:ERROR: <input>:\d+:\d+: )?| \(in container ''\)| \[\w+\]$")
_UNDECLARED = re.compile(r"undeclared reference to '([\w.]+)'")


class ExpressionError(Exception):
    """An expression cannot be compiled or run. `fix` says what to do about it."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause)
        self.fix = fix


class Expression:
    """A checked expression that gives true or false. `variables` are those that it may read."""

    def __init__(self, text: str, for_files: bool) -> None:
        environment, self._true_or_false = _environment(for_files)
        try:
            self._program = environment.compile(text)
        except RuntimeError as error:
            raise ExpressionError(_cause(error), _fix(str(error))) from None
        if self._program.return_type() != self._true_or_false:
            raise ExpressionError(
                "it is not true or false", 'End it in a comparison, such as `== true` or `!= ""`.'
            )
        _require_manifest_keys(text)
        checked = self._program.serialize()
        self.variables = [name for name in _declared(for_files) if name.encode() in checked]

    def holds(self, values: Mapping[str, Any]) -> bool:
        try:
            result = self._program.eval(data=values).value()
        except RuntimeError as error:
            raise ExpressionError(
                _cause(error).replace("Iteration budget exceeded", "it ran out of steps")
            ) from None
        # An error is a value too, and must never read as false.
        if not isinstance(result, bool):
            raise ExpressionError(_cause(result))
        return result


@lru_cache(maxsize=2048)
def compiled(text: str, for_files: bool) -> Expression:
    """The expression. Many layers tend to share one text."""
    return Expression(text, for_files)


def _declared(for_files: bool) -> Mapping[str, Any]:
    return {**OF_THE_CHANGE, **OF_A_FILE} if for_files else OF_THE_CHANGE


@cache
def _environment(for_files: bool) -> tuple[Any, Any]:
    """CEL's environment with our variables, and its type of true and false."""
    try:
        from cel_expr_python import cel
        from cel_expr_python.ext import ext_strings
    except ImportError:
        raise ExpressionError("CEL is not installed", "Install basemodo-guard[cel].") from None
    variables = {name: cel.Type(variable.type) for name, variable in _declared(for_files).items()}
    return cel.NewEnv(variables=variables, extensions=[ext_strings.ExtStrings()]), cel.Type.BOOL


def _require_manifest_keys(text: str) -> None:
    """The manifests are maps, whose keys CEL does not check."""
    keys = {key for key, _ in dotted_fields(Manifest)} if "manifest" in text or "live" in text else set()
    for named in _MANIFEST_KEY.findall(_STRING.sub("", text)):
        if named[1:] not in keys:
            raise ExpressionError(f"a manifest has no key `{named[1:]}`", nearest(named[1:], keys))


def _cause(error: object) -> str:
    return _CAUSE.sub("", str(error).partition("\n")[0])


def _fix(error: str) -> str:
    if not (unknown := _UNDECLARED.search(error)):
        return "Mend the expression; docs/custom-rules.md has the variables and examples."
    if unknown[1] in OF_A_FILE or unknown[1] == "file":
        return "Only a rule with `paths` has `file`."
    return nearest(unknown[1], _declared(for_files=True))
