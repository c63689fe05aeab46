"""How a Change stands with the patch contract."""

from enum import StrEnum


class ContractStatus(StrEnum):
    ACCEPTED = "accepted"
    VIOLATED = "violated"
    UNVERIFIED = "unverified"
