"""pip, which installs from requirements.txt and has no lock file.

See https://pip.pypa.io/en/stable/user_guide/#requirements-files.
"""

from ..project.requirements import REQUIREMENTS, all_lines, main_lines
from .manager import Manager

PIP = Manager(
    name="pip",
    list_file=REQUIREMENTS,
    is_used=lambda project: REQUIREMENTS in project.files,
    install=lambda project: f"pip install -r {REQUIREMENTS}",
    adds_in_shell="pip3? install",
    adds_in_code="pip.{1,4}install",
    main_list=main_lines,
    other_lists=all_lines,
)
