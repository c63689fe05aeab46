"""The built-in rules, one a file, in the order in which they report.

They use the public API of `guard` alone, as a plugin does.
"""

from .arguments import Arguments
from .change_rate import ChangeRate
from .change_size import ChangeSize
from .charge import Charge
from .code_on_github import CodeOnGitHub
from .description import Description
from .editors_only import EditorsOnly
from .manifest import ValidManifest
from .nested_manifest import NestedManifest
from .network import Network
from .operations import Operations
from .passages import Passages
from .policy_file import PolicyFile
from .protected_paths import ProtectedPaths
from .public_paths import PublicPaths
from .secret_in_code import SecretInCode
from .secret_in_history import SecretInHistory
from .stale_base import StaleBase

BEFORE_PLUGINS = (
    EditorsOnly,
    CodeOnGitHub,
    ChangeRate,
    Arguments,
    Description,
    ChangeSize,
    StaleBase,
    Operations,
    Passages,
    SecretInCode,
    SecretInHistory,
    ValidManifest,
    NestedManifest,
    ProtectedPaths,
    PolicyFile,
)
# These run after the plugins and the contract, so that nobody is asked for consent or money for a Change
# that is refused anyway.
AFTER_PLUGINS = (
    PublicPaths,
    Network,
    Charge,
)
