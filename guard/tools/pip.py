"""pip, which installs from requirements.txt and has no lock file.

See https://pip.pypa.io/en/stable/user_guide/#requirements-files.
"""

from collections.abc import Iterator

from ..model.lazy import lazy_regex
from ..project.layout import upwards
from ..project.project import Project
from ..project.requirements import REQUIREMENTS, Line, all_lines, included, list_text, listings, main_lines
from ..syntax.work import PARSE, RESOLUTION, spend
from .manager import Manager, Rejected
from .wanted import NotFromIndexError, Wanted, plain

_MAX_LINE = 500
_OPTIONS = lazy_regex(r"(?:^| )-")
# These belong on the command line, or are no options at all. A later pip may come to take any other.
_BAD_OPTION = lazy_regex(
    r"(?:^| )(?:---|-[Uqy]\b|--(?:upgrade|user|no-deps|no-cache-dir|force-reinstall|no-build-isolation)\b)"
)
# A path, an address, an archive, or a text with a variable. `// ` starts a comment in JavaScript.
_ELSEWHERE = lazy_regex(r"(?!// )(?:\.(?!\.\.)|file:|.*(?:/|\$\{|\.(?:whl|zip|tar|t[bgx]z)))")
_UNKNOWN_PATH = lazy_regex(r"://|file:|\$\{|\\|(?:^|[\s=])(?:-[rc])?['\"]?/")
# Before 24.1, pip took a bound such as `>=1.*`.
_OLD_BOUND = lazy_regex(r"([<>]=?\s*+[\d.]+)\.\*")
# These choose among a release's files, and leave the packages and their index as they are.
_OF_FILES = lazy_regex(
    r"(?:^|\s)--(?:(?:hash|only-binary|trusted-host)[=\s]\s*+\S++|prefer-binary|require-hashes)"
)


def rejected_lines(project: Project) -> Iterator[Rejected]:
    """Yields each line of requirements.txt, and of the files that it includes, that pip surely rejects."""
    for path, lines, _ in listings(project):
        try:
            is_text = "\0" not in list_text(project.data(path) or b"", "strict")
        except UnicodeError:
            is_text = False
        if not is_text:
            yield Rejected(path, Line(1, ""), "starts a file that is not in UTF-8", "Save the file in UTF-8.")
            continue
        for line in lines or ():
            other = included(path, line)
            if other and not _UNKNOWN_PATH.search(line.text) and _is_absent(project, other[0]):
                fix = "Add the file, or correct or remove the line. Its path starts from this file's folder."
                yield Rejected(path, line, "includes a file that the App does not have", fix)
            elif other and other[0] == path:
                yield Rejected(path, line, "includes its own file", "Remove the line.")
            elif _BAD_OPTION.search(line.text):
                yield Rejected(path, line, "has an option that a list cannot have", "Remove the option.")
            elif not _may_be_requirement(_OPTIONS.split(line.text, 1)[0]):
                fix = (
                    "Write one package on each line, as `flask` or `flask==3.1.0`. A comment starts with `#`."
                )
                yield Rejected(path, line, "is not a requirement", fix)


def _is_absent(project: Project, path: str) -> bool:
    """Whether there is no such file, nor a link in the place of a folder above it."""
    return not path.startswith("..") and not any(each in project.files for each in upwards(path))


def _may_be_requirement(text: str) -> bool:
    from packaging.requirements import Requirement

    if not text or len(text) > _MAX_LINE or _ELSEWHERE.match(text):
        return True
    spend(RESOLUTION)
    spend(PARSE, len(text))
    try:
        Requirement(_OLD_BOUND.sub(r"\1", text).strip().removesuffix(";"))
    except (ValueError, SyntaxError, RecursionError):
        return False
    return True


def _wanted(project: Project, _: object) -> Wanted:
    asked: list[str] = []
    constraints: list[str] = []
    for path, lines, is_constraint in listings(project):
        if lines is None:
            raise NotFromIndexError(f"{REQUIREMENTS} includes a list that is not among the App's files")
        texts = (_OF_FILES.sub("", line.text).strip() for line in lines if not included(path, line))
        (constraints if is_constraint else asked).extend(plain(path, filter(None, texts)))
    return Wanted(tuple(asked), tuple(constraints))


PIP = Manager(
    name="pip",
    list_file=REQUIREMENTS,
    is_used=lambda project: REQUIREMENTS in project.files,
    install=lambda project: f"pip install -r {REQUIREMENTS}",
    adds_in_shell="pip3? install",
    adds_in_code="pip.{1,4}install",
    main_list=main_lines,
    other_lists=all_lines,
    rejected_lines=rejected_lines,
    wanted=_wanted,
)
