"""What every format is made from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field

from ..model.frozen import frozen
from ..model.verdict import Finding, Verdict


@frozen(slots=True)
class Report:
    """A verdict, what was judged, and what was assumed on the way. All of it is masked already.

    No waiver can set aside a finding with one of the `fixed_codes`, so its fingerprint is of no use.
    `root` is the App's folder from the root of its repository: "" or "apps/crm".
    `meanings` says what each code stands for.
    """

    verdict: Verdict
    subject: str
    notes: Sequence[str] = ()
    fixed_codes: Collection[str] = frozenset()
    root: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)
    # What `verify` says of the Deploy, and the causes of its failure that the verdict does not list.
    forecast: str = ""
    old_causes: Sequence[Finding] = ()
    # The fields that `verify` has beside the verdict's.
    beside: Mapping[str, object] = field(default_factory=dict)
    # Unless `verbose`, a report for people leaves out the `routine` notes, and what every pre-flight skips.
    verbose: bool = True
    routine: Collection[str] = frozenset()
    # Whether the forecast knows no cause for a failure, and tells of no rehearsal.
    is_forecast_clear: bool = False
    # Whether the files were judged as they are, so that none of them has changed.
    is_audit: bool = False

    @property
    def is_forecast_news(self) -> bool:
        return bool(self.forecast) and not self.is_forecast_clear
