"""What the guard knows of a package manager. Each has a file beside this one, and a line in managers.py."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..model.frozen import frozen
from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.project import Project
from ..project.requirements import Line
from .fetching import Fetching
from .wanted import Wanted


class Drift(NamedTuple):
    """One reason why a frozen install stops: `path` says something of `package` that the lock file does not.

    `why` is a clause about the lock file, such as "lacks zod". `package` is empty if none is to blame.
    """

    path: str
    package: str
    why: str

    @classmethod
    def of_member(cls, member: PackageJson) -> "Drift":
        """The drift of a workspace's member that the lock file does not know."""
        return cls(member.path, member.name, f"lacks the workspace {member.folder}")


class Rejected(NamedTuple):
    """A line of a list at which the install stops. `why` is a clause about the line."""

    path: str
    line: Line
    why: str
    fix: str


@frozen(kw_only=True)
class Manager:
    """A package manager. A hook that takes a text after the project is given the lock file's path."""

    name: str
    # The file in which the App lists its packages for this manager.
    list_file: str
    # Its lock files, in the order in which Basemodo looks for them.
    lock_files: tuple[str, ...] = ()
    # One of them that Basemodo does not look for. The manager still prefers it beside another.
    unnoticed_lock_file: str = ""
    # The other files that say how it installs.
    settings_files: tuple[str, ...] = ()
    # Whether an App that has none of its lock files uses it all the same.
    is_used: Callable[[Project], bool] = lambda project: False
    # The command with which Basemodo installs.
    install: Callable[[Project], str]
    # For Node, how a rehearsal does so.
    fetching: Fetching | None = None

    # The packages that the lock file installs where the App can import them. None if it cannot be read.
    locked_names: Callable[[Project, str], frozenset[str] | None] = lambda project, lock_file: None
    # Whether a lock file is in a binary form, which only the manager itself can read.
    is_binary: Callable[[bytes], bool] = lambda lock: False
    # Whether the text of a lock file has a package that some tools find, though `locked_names` lacks it.
    hides: Callable[[bytes, str], bool] = lambda lock, package: False
    # Each reason why the frozen install surely stops. What cannot be decided is left out.
    drifts: Callable[[Project, str], Iterable[Drift]] = lambda project, lock_file: ()
    # Whether the frozen install may stop for a reason that `drifts` cannot be sure of.
    may_stop: Callable[[Project, str], bool] = lambda project, lock_file: False
    # The keys of pyproject.toml, beside the standard ones, under which stands what its lock file records.
    locked_keys: tuple[tuple[str, ...], ...] = ()

    # In a workspace with this file, it links a member only if that is asked for with `workspace:`.
    strict_workspace_file: str = ""

    # For Python, regexes for a command that installs the packages named after it, in a shell and in code.
    adds_in_shell: str = ""
    adds_in_code: str = ""
    # For Python, the lines of the main list, with None for an unread part, and of the other lists.
    main_list: Callable[[Project], Iterable[str | None]] = lambda project: ()
    other_lists: Callable[[Project], Iterable[str]] = lambda project: ()
    # Each line of the main list, or of what that includes, at which it surely stops.
    rejected_lines: Callable[[Project], Iterable[Rejected]] = lambda project: ()
    # For Python, what a rehearsal installs. It may call for the lines that uv reads in its lock file.
    wanted: Callable[[Project, Callable[[], list[str]]], Wanted] = lambda project, exported: Wanted(())

    # For advice: the command that writes the lock file, and whether a frozen install stops without one.
    lock_command: str = ""
    needs_lock: Callable[[Project], bool] = lambda project: False
    # The `packageManager` that keeps an App with this manager once its lock file is deleted.
    pin: str = ""
    # Whether it is also a runtime, which an App has only while Basemodo installs with it.
    is_runtime: bool = False

    @property
    def is_python(self) -> bool:
        return self.list_file != PACKAGE_JSON

    def lock_file(self, project: Project) -> str:
        """The lock file that it would install from. It is empty if the App has none."""
        found = [name for name in self.lock_files if name in project.files]
        return found[0] if found and found != [self.unnoticed_lock_file] else ""

    def unparsed(
        self, project: Project, lock_file: str, parser: Callable[[bytes], object]
    ) -> Iterator[Drift]:
        """Yields a drift if the parser makes nothing of the lock file. A merge's conflict may yet install."""
        is_merging = b"<<<<<<<" in (project.data(lock_file) or b"")
        parsed = project.parsed(lock_file, parser)
        if not (is_merging or parsed or project.is_too_hard(lock_file)):
            yield Drift(self.list_file, "", "does not parse: it is cut short, damaged or not in UTF-8")
