"""The patch contract: what a Change may not bring about in the code. `verify` runs these in order."""

from .broken_import import BrokenImport
from .checks_weakened import ChecksWeakened
from .conflict_markers import ConflictMarkers
from .contract_unverified import ContractUnverified
from .data_loss import DataLoss
from .deploy_still_fails import DeployStillFails
from .elided_code import ElidedCode
from .import_cycle import ImportCycle
from .intents import Intents
from .lockfile_stale import LockfileStale
from .migration_fails import MigrationFails
from .migration_rewritten import MigrationRewritten
from .missing_entry_point import MissingEntryPoint
from .missing_export import MissingExport
from .missing_package import MissingPackage
from .missing_secret import MissingSecret
from .nothing_detected import NothingDetected
from .port_contract import PortContract
from .secret_in_browser import SecretInBrowser
from .syntax import Syntax
from .too_complex import TooComplex
from .undefined_name import UndefinedName

RULES = (
    Intents,
    NothingDetected,
    Syntax,
    BrokenImport,
    MissingPackage,
    MissingExport,
    UndefinedName,
    MissingEntryPoint,
    MissingSecret,
    PortContract,
    MigrationFails,
    ConflictMarkers,
    LockfileStale,
    ElidedCode,
    MigrationRewritten,
    DataLoss,
    SecretInBrowser,
    ChecksWeakened,
    ImportCycle,
    TooComplex,
    # These come last: one reports the bodies that the others lacked, and one reads their findings.
    ContractUnverified,
    DeployStillFails,
)
