"""The record of a tool that loads an App's files: it runs them, bundles them or checks their types."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..project.shell import Step
from ..syntax.reading import Form, Trait

RUN_FORMS: frozenset[Form] = frozenset({"import", "reexport", "require"})
BUNDLED_FORMS: frozenset[Form] = frozenset({"import", "reexport", "dynamic", "asset", "worker"})


class Drops(Enum):
    """When a loader drops an import of TypeScript from which no value is used."""

    NEVER = auto()
    UNLESS_VERBATIM = auto()  # Unless tsconfig.json sets `verbatimModuleSyntax`.
    ALWAYS = auto()


class MissingExport(Enum):
    """What a loader does with an imported name that an ES module does not export."""

    FAILS = auto()  # It fails, unless it drops the import as unused.
    FAILS_IF_USED = auto()  # It fails if the value is used. See also `Loader.strict_from`.
    FAILS_IF_USED_IN_MODULES = auto()  # So too, but only if name or package make both files ES modules.
    FAILS_IF_TYPED = auto()  # It fails if the module is TypeScript, even for the name of a type.
    MAY_PASS = auto()


class Rejects(NamedTuple):
    """A trait of syntax that a loader rejects, with the conditions under which it does."""

    trait: Trait
    # It does so only in files with these endings. The empty ending is that of every file.
    suffixes: tuple[str, ...] = ("",)
    # It does so only if the App asks for this major version of the loader's package, or a later one.
    from_major: int = 0
    # It does so only if no configuration of the loader `may_transform` the files.
    unless_transformed: bool = False


@dataclass(frozen=True, eq=False)
class Loader:
    """How one tool treats the files that it loads. There is one record a tool, so compare them with `is`."""

    name: str
    # The forms of import that it resolves, and fails on if it cannot.
    forms_followed: frozenset[Form]
    drops_unused_imports: Drops = Drops.UNLESS_VERBATIM
    rejects: tuple[Rejects, ...] = ()
    missing_export: MissingExport = MissingExport.MAY_PASS
    # From these major versions of these packages on, a missing export fails even if nothing uses it.
    strict_from: Mapping[str, int] = field(default_factory=dict)

    # It follows imports without running them, so also those in functions.
    bundles: bool = False
    # It leaves an import that is not relative as it is, unless that leads to one of the App's files.
    leaves_packages: bool = False
    # It only checks types: it loads no JavaScript, runs nothing, and is content with declarations.
    checks_types: bool = False
    # It loads Python and not JavaScript.
    is_python: bool = False
    # The pages that it bundles are run later by its own server, on request.
    serves_pages: bool = False
    # The only files that it runs are pages that it renders in the build, and what those import.
    prerenders: bool = False
    # It starts a server for the default export of the file that it is given, if that has a `fetch`.
    serves_default_export: bool = False

    # It has modules of its own under the names of these packages.
    own_packages: tuple[str, ...] = ()
    # Where no package is installed, it fetches those that a file imports.
    fetches_packages: bool = False

    # It runs a file with no more than its types taken out.
    runs_as_written: bool = False
    # It also stands for a build whose output is run as written, where the guard sees only the source.
    stands_for_compiler: bool = False
    # It runs ES modules in the standard's order, so a cycle can read a name before it is ready.
    keeps_module_order: bool = False
    # It moves classes to the top of their file, so that they are ready early.
    hoists_classes: bool = False
    # An ES module gets from CommonJS only the names that a scan of its text finds.
    lexes_commonjs: bool = False
    # Before this major version, it takes a `.js` file as CommonJS unless package.json says otherwise.
    detects_modules_from: int = 0

    # In an ES module it adds no extension and looks for no index, and it knows no alias.
    needs_extensions: bool = False
    # It knows only the aliases in its own configuration, and adds no extension of a component.
    needs_own_aliases: bool = False
    # For advice: the setting that holds those aliases.
    alias_setting: str = ""
    # Tells by the text and the imports of a configuration whether it surely leaves resolving as it is.
    is_plain_config: Callable[[bytes, Sequence[str]], bool] = lambda config, imports: False
    # Tells by the build's steps and the App's packages whether it is run with nothing that alters its work.
    is_run_plainly: Callable[[Sequence[Step], Set[str]], bool] = lambda steps, packages: False
    # Tells by the text of a configuration whether it may have a file read as another language.
    may_transform: Callable[[bytes], bool] = lambda config: True
