"""The features of FastAPI and its kin that need a package which they do not install."""

import re
from typing import NamedTuple


class Need(NamedTuple):
    """A file that imports `feature` from one of `modules` needs `package`. `use` makes that sure."""

    feature: str
    modules: tuple[str, ...]
    package: str
    use: re.Pattern[bytes]


def _in_route(parameter: bytes) -> re.Pattern[bytes]:
    """Matches a parameter of a top-level route, at which FastAPI looks as soon as the route is declared."""
    decorator = rb"(?m)^@\w++\.(?:post|put|patch)\([^\n]*+\n(?:[ \t)][^\n]*+\n){0,12}+"
    return re.compile(decorator + rb"(?:async )?def \w++\((?:(?!: ?\r?\n)[^#@]){0,2000}?" + parameter)


_FASTAPI = ("fastapi", "fastapi.params", "fastapi.security")
_PASSWORD_FORM = "OAuth2PasswordRequestForm"
NEEDS = {
    need.feature: need
    for need in (
        Need("Form", _FASTAPI, "python-multipart", _in_route(rb"\bForm\(")),
        Need("File", _FASTAPI, "python-multipart", _in_route(rb"\bFile\(")),
        Need("UploadFile", _FASTAPI, "python-multipart", _in_route(rb"\bUploadFile\b")),
        Need(_PASSWORD_FORM, _FASTAPI, "python-multipart", _in_route(_PASSWORD_FORM.encode())),
        Need(
            "EmailStr",
            ("pydantic", "pydantic.networks"),
            "email-validator",
            re.compile(rb"(?m)^(?: {2}| {4}|\t)\w++: ?(?:\w++\[)?EmailStr\b(?!,)"),
        ),
        Need(
            "Jinja2Templates",
            ("fastapi.templating", "starlette.templating"),
            "jinja2",
            re.compile(rb"(?m)^\w++ ?= ?Jinja2Templates\("),
        ),
        Need(
            "SessionMiddleware",
            ("starlette.middleware.sessions",),
            "itsdangerous",
            re.compile(rb"SessionMiddleware"),
        ),
    )
}
