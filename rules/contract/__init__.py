"""The patch contract: what a Change may not bring about in the code. `verify` runs these in order."""

from .broken_import import BrokenImport
from .checks_weakened import ChecksWeakened
from .conflict_markers import ConflictMarkers
from .contract_unverified import ContractUnverified
from .elided_code import ElidedCode
from .import_cycle import ImportCycle
from .intents import Intents
from .lockfile_stale import LockfileStale
from .missing_entry_point import MissingEntryPoint
from .missing_export import MissingExport
from .missing_package import MissingPackage
from .nothing_detected import NothingDetected
from .syntax import Syntax
from .too_complex import TooComplex

RULES = (
    Intents,
    NothingDetected,
    Syntax,
    BrokenImport,
    MissingPackage,
    MissingExport,
    MissingEntryPoint,
    ConflictMarkers,
    LockfileStale,
    ElidedCode,
    ChecksWeakened,
    ImportCycle,
    TooComplex,
    # This one comes last, since it reports the bodies that the others lacked.
    ContractUnverified,
)
