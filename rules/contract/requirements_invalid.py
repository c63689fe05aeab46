"""A requirements.txt at which pip stops."""

from collections.abc import Iterator
from itertools import islice

from guard import Code, Codebase, ContractRule, Finding, Level, Source
from guard.forecast.deploy.load import DeployError
from guard.forecast.locks import surely_installs
from guard.tools.managers import MANAGERS

_MAX_FINDINGS = 20

REQUIREMENTS_INVALID = Code(
    "requirements_invalid",
    "A line of requirements.txt, or of what it includes, stops the install: it is no requirement, or "
    "includes a file that is missing. It only warns where Basemodo may not install from that file, as under "
    "a Dockerfile.",
    relaxed=Level.WARN,
    forecasts=True,
    example={
        "change": {"operations": [{"op": "write", "path": "requirements.txt", "content": "six=1.16\n"}]},
        "base_tree": [
            {"path": "basemodo.toml", "content": '[web]\ncommand = "python app.py"\n'},
            {"path": "requirements.txt", "content": "six==1.16\n"},
            {"path": "app.py", "content": "import six\n"},
        ],
    },
)


class RequirementsInvalid(ContractRule):
    """pip can read requirements.txt, and the files that it includes with `-r` or `-c`.

    A file is decoded as pip decodes it, so UTF-16 with a byte order mark is fine and Windows-1252 is not. No
    registry is asked, and paths and addresses of packages are not checked.
    """

    id = "requirements_invalid"
    codes = (REQUIREMENTS_INVALID,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        own = MANAGERS.get(code.recipe.manager)
        is_certain = own is not None and surely_installs(code)
        # A Dockerfile may install with any manager.
        managers = (each for each in MANAGERS.values() if each is own or "Dockerfile" in code.files)
        rejected = (line for manager in managers for line in manager.rejected_lines(code))
        for path, line, why, fix in islice(rejected, _MAX_FINDINGS):
            data = code.data(path) or b""
            offset = sum(map(len, data.splitlines(keepends=True)[: line.number - 1]))
            yield REQUIREMENTS_INVALID.finding(
                f"Line {line.number} of {path} {why}, so the install stops.",
                fix=fix,
                path=path,
                subject=line.text,
                source=None if b"\0" in data else Source(data, offset),
                fails=DeployError.BUILD_FAILED if is_certain else None,
                certain=None if is_certain else False,
            )
