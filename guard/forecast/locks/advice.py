"""Says how to mend a stale lock file, with a terminal and without one."""

import re

from ...imports.graph import Graph
from ...project.values import load_toml, table, text_table
from ..deploy.recipe import recipe_of
from .node import PACKAGE, projects

# Each lock file that Basemodo knows, with the command that writes it.
COMMANDS = {
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "npm-shrinkwrap.json": "npm install",
    "package-lock.json": "npm install",
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
}
_PYTHON_LOCKS = ("uv.lock", "poetry.lock")
# These install without a lock file even when frozen, so the App can stay with them.
_STAYING = {"bun": "bun@1.3.0", "yarn": "yarn@1.22.22"}
_NOT_FOR_NPM = re.compile(r"(?:workspace|catalog|link|patch|portal|jsr):")


def without_lock(code: Graph) -> str:
    """The edit after which Basemodo installs without a lock file. It is empty if the App cannot do so."""
    manager = recipe_of(code).manager
    if manager in ("uv", "poetry"):
        locks = [name for name in _PYTHON_LOCKS if name in code.files]
        then = recipe_of(code.after(dict.fromkeys(locks)))
        delete = f"delete {' and '.join(locks)}"
        if then.manager == "pip" and _suits_pip(code):
            return f"{delete}, and list every dependency in requirements.txt, so that pip installs"
        return delete if then.manager in ("uv", "poetry") else ""
    if not (found := projects(code)):
        return ""
    locks = [name for name in COMMANDS if name in code.files and name not in _PYTHON_LOCKS]
    steps = [f"delete {' and '.join(locks)}"] if locks else []
    named = str(found[0].values.get("packageManager", ""))
    if manager == "npm":
        return steps[0] if steps else ""
    if manager == "bun" or (manager == "yarn" and not needs_lock(code)):
        if not named.startswith(manager):
            steps.append(f'set `"packageManager": "{_STAYING[manager]}"` in {PACKAGE}')
        return ", and ".join(steps)
    if not _suits_npm(code):
        return ""
    if named:
        steps.append(f"remove `packageManager` from {PACKAGE}")
    return f"{', and '.join(steps)}, so that npm installs"


def needs_lock(code: Graph) -> bool:
    """Whether the App's manager is pnpm or Berry, whose frozen installs stop without a lock file."""
    if recipe_of(code).manager != "yarn":
        return recipe_of(code).manager == "pnpm"
    named = "".join(str(root.values.get("packageManager", "")) for root in projects(code, []))
    return ".yarnrc.yml" in code.files or bool(re.match(r"yarn@[2-9]", named))


def _suits_pip(code: Graph) -> bool:
    """Whether pip could stand in: the App is not itself installed, and has no settings for uv."""
    project = code.parsed("pyproject.toml", load_toml)
    return not table(project, "build-system") and not table(project, "tool", "uv")


def _suits_npm(code: Graph) -> bool:
    """Whether npm could stand in for the App's own manager."""
    found = projects(code)
    scripts = text_table(found[0].values, "scripts")
    deployed = (text for name, text in scripts.items() if re.search("build|start|install|prepare", name))
    commands = (*deployed, str(code.manifest.get("web", "command")))
    return not (
        b"packages:" in (code.data("pnpm-workspace.yaml") or b"")
        or any(recipe_of(code).manager in command for command in commands)
        or any(_NOT_FOR_NPM.match(spec) for project in found for spec in project.wanted().values())
    )
