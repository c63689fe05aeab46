"""What a tsconfig.json says about the build: which files `tsc` checks, and whether unused imports stay."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from ...imports.graph import Graph
from ...imports.packages import matching_work, takes_in
from ...project.layout import Layout, join, parent, table, texts
from ...syntax.work import spend

_CONFIG = "tsconfig.json"
_MAX_CONFIGS = 16
_MAX_PATTERNS = 100
_NEVER_INCLUDED = ("node_modules/", ".*")


def checked_files(code: Graph, words: Sequence[str], folder: str) -> list[str] | None:
    """The files that a `tsc` command surely checks. None if that cannot be told."""
    operands = [word for word in words[1:] if not word.startswith("-")]
    is_build = not {"-b", "--build"}.isdisjoint(words)
    if (
        operands[1:]
        or "--noCheck" in words
        or (operands and not is_build and {"-p", "--project"}.isdisjoint(words))
    ):
        return None
    layout = code.layout
    configs = [_config_at(join(folder, operands[0] if operands else "."))]
    found: list[str] = []
    for config in configs:
        if (
            config not in code.files
            or len(configs) > _MAX_CONFIGS
            or (settings := layout.settings(config)) is None
        ):
            return None
        found += _included(code, layout, config)
        references = settings.get("references") if is_build else None
        for entry in references if isinstance(references, list) else ():
            paths = (_config_at(join(parent(config), path)) for path in texts(table(entry).get("path")))
            spend(len(configs) // 16)
            configs += [path for path in paths if path not in configs]
    return found


def keeps_unused_imports(code: Graph) -> Callable[[str], bool]:
    """Tells whether `verbatimModuleSyntax` surely holds for a file, so that no tool drops unused imports."""

    @cache
    def projects(folder: str) -> list[tuple[list[str], bool]]:
        """The files and the setting of each project that may own the folder. Empty if none has it on."""
        layout = code.layout
        found = [
            (config, _inherited(layout, config, "compilerOptions", "verbatimModuleSyntax")[1] is True)
            for config in _configs_for(layout, folder)
        ]
        is_on_anywhere = any(is_on for _, is_on in found)
        return [(_patterns(layout, config), is_on) for config, is_on in found if is_on_anywhere]

    @cache
    def keeps(path: str) -> bool:
        owners = (is_on for patterns, is_on in projects(parent(path)) if takes_in(patterns, path))
        return not path.endswith(".astro") and next(owners, False)

    return keeps


def _configs_for(layout: Layout, folder: str) -> list[str]:
    """The nearest config, and then those that it refers to."""
    if (config := layout.nearest(folder, _CONFIG)) is None:
        return []
    references = table(layout.settings(config)).get("references")
    listed = references[:_MAX_CONFIGS] if isinstance(references, list) else []
    others = texts([table(each).get("path") for each in listed])
    return list(filter(layout.find, [config, *(_config_at(join(parent(config), other)) for other in others)]))


def _config_at(path: str) -> str:
    return path if path.endswith(".json") else join(path, _CONFIG)


def _included(code: Graph, layout: Layout, config: str) -> Iterator[str]:
    if not _inherited(layout, config, "compilerOptions", "noCheck")[1]:
        patterns = _patterns(layout, config)
        spend(matching_work(patterns, code.sources))
        yield from (path for path in code.sources if takes_in(patterns, path))


def _patterns(layout: Layout, config: str) -> list[str]:
    """The config's `include`, `exclude` and `files`, as patterns from the App's root."""

    def located(key: str) -> list[str] | None:
        folder, value = _inherited(layout, config, key)
        globs = (join(folder, glob.replace("${configDir}", ".")) for glob in texts(value)[:_MAX_PATTERNS])
        # Brackets are plain characters to the compiler.
        return None if value is None else [f"/{glob or '**'}".replace("[", r"\[") for glob in globs]

    include, exclude, files = map(located, ("include", "exclude", "files"))
    if include is None:
        include = (
            []
            if files is not None or _extends_the_unknown(layout, config)
            else [f"/{join(parent(config), '**')}"]
        )
    # A last `*` takes in the files of one folder, and nothing below them.
    shallow = [f"!{glob}/**" for glob in include if glob.endswith("/*") and "**" not in glob]
    left_out = [f"!{glob}{below}" for glob in exclude or () for below in ("", "/**")]
    hidden = [f"!**/{name.rstrip('/')}/**" for name in _NEVER_INCLUDED]
    patterns = [*include, *shallow, *left_out, *hidden, *(files or ())]
    spend(sum(map(len, patterns)))
    return patterns


def _chain(layout: Layout, config: str) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """The config and those in the App that it extends, nearest first. One that cannot be read has None."""
    chain = [config]
    for path in chain:
        settings = layout.settings(path) if layout.find(path) and len(chain) <= _MAX_CONFIGS else None
        yield path, settings
        names = (name for name in reversed(texts(table(settings).get("extends"))) if name.startswith("."))
        paths = (join(parent(path), name if name.endswith(".json") else f"{name}.json") for name in names)
        chain += [each for each in islice(paths, _MAX_CONFIGS) if each not in chain]
        spend(len(chain) + len(texts(table(settings).get("extends"))))


def _extends_the_unknown(layout: Layout, config: str) -> bool:
    return any(settings is None for _, settings in _chain(layout, config))


def _inherited(layout: Layout, config: str, *keys: str) -> tuple[str, Any]:
    """The value at these keys, with the folder of the file that sets it."""
    for path, settings in _chain(layout, config):
        value: Any = settings
        for key in keys:
            value = table(value).get(key)
        if value is not None:
            return parent(path), value
    return "", None
