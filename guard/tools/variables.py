"""The libraries through which an App reads its variables, and what may set those besides its Secrets."""

from ..model.lazy import lazy_regex
from .calls import Effect, KnownCall

CALLS = (
    # https://github.com/HBNetwork/python-decouple#undefined-parameters
    KnownCall(r"decouple\.config", Effect.REQUIRES_VARIABLE),
    # https://django-environ.readthedocs.io/en/latest/quickstart.html
    KnownCall(r"environ\.Env", Effect.KEEPS_DEFAULTS),
    KnownCall(r"environ\.Env\(\)(?:\.(?:str|int|bool|list))?", Effect.REQUIRES_VARIABLE),
    # https://zod.dev/basics
    KnownCall(r"zod(?:\.z)?\.object\(\)\.parse", Effect.CHECKS_SCHEMA),
    KnownCall(r"zod(?:\.z)?\.object\(\)\.safeParse", Effect.TRIES_SCHEMA),
    # https://docs.sqlalchemy.org/en/20/core/engines.html#sqlalchemy.create_engine
    KnownCall(r"sqlalchemy\.create_engine", Effect.NEEDS_ARGUMENT),
)
# This is the origin of a schema's field that must be given. https://zod.dev/api#strings
REQUIRED_FIELD = lazy_regex(
    r"zod(?:\.z)?\.(?:string|url|email)\(\)(?:\.(?:min|max|url|email|length|startsWith|trim)\(\))*"
)
# A class with this base takes its fields from variables.
# https://docs.pydantic.dev/latest/concepts/pydantic_settings/
SETTINGS_BASE = "pydantic_settings.BaseSettings"

# The platform, the container, a runtime or a package manager may set these.
PROVIDED = lazy_regex(
    r"(?i)BASEMODO_.*|(?:NODE|BUN|NPM|YARN|PNPM|PYTHON|UV|VIRTUAL|LC)_?\w*"
    r"|PATH|HOME|HOSTNAME|USER|PWD|LANG|TZ|CI|TERM|SHELL|TMPDIR|SERVER_SOFTWARE"
)
# A library may load variables from one of these files.
ENV_FILE = lazy_regex(
    r"(?<![^/])(?:\.(?:flask)?env(?:\.(?!example|sample|template|dist)[^/]*)?|[^/]+\.env|settings\.ini)\Z"
)
