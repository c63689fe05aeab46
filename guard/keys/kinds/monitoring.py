"""Monitoring and devices."""

from ..kind import Kind
from ..placed import Named
from ..tokens import tokens

KINDS = (
    Kind(
        "new_relic",
        "a New Relic user key",
        "NEW_RELIC_API_KEY",
        tokens("NRAK-", body="[A-Z0-9]{27}"),
        examples=["NRAK-{upper:27}"],
        lookalikes=["NRJS-{hex:19}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "datadog",
        "a Datadog key",
        "DATADOG_API_KEY",
        [Named("datadog|dd_(?:api|app)", "[0-9a-f]{32}|[0-9a-f]{40}")],
        examples=["DATADOG_API_KEY={hex:32}"],
        lookalikes=["DATADOG_API_KEY=pub{hex:32}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "dynatrace",
        "a Dynatrace token",
        "DYNATRACE_API_TOKEN",
        tokens("dt0c01.", body=r"[A-Z0-9]{24}\.[A-Z0-9]{64}", constant=r"^.*\."),
        examples=["dt0c01.{upper:24}.{upper:64}"],
        lookalikes=["dt0c01.{upper:24}"],
        sources="gitleaks Kingfisher",
    ),
    Kind(
        "sumo_logic",
        "a Sumo Logic key",
        "SUMOLOGIC_ACCESS_KEY",
        [Named("sumo_?(?:logic)?", "[A-Za-z0-9]{64}")],
        examples=["SUMOLOGIC_ACCESS_KEY={alnum:64}"],
        lookalikes=["SUMOLOGIC_ACCESS_KEY={alnum:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "adafruit",
        "an Adafruit IO key",
        "ADAFRUIT_IO_KEY",
        tokens("aio_", body="[A-Za-z0-9]{28}", tail="[A-Za-z0-9]{16}", random=True),
        examples=["aio_{alnum:28}"],
        lookalikes=["aio_read"],
        sources="TruffleHog Kingfisher",
    ),
    Kind(
        "ubidots",
        "a Ubidots token",
        "UBIDOTS_TOKEN",
        tokens("BBFF-", body="[A-Za-z0-9]{30}", random=True),
        examples=["BBFF-{alnum:30}"],
        lookalikes=["BBFF-{hex:12}"],
        sources="TruffleHog Kingfisher",
    ),
    Kind(
        "nightfall",
        "a Nightfall key",
        "NIGHTFALL_API_KEY",
        [Named("nightfall", "NF-[A-Za-z0-9]{32}")],
        examples=["NIGHTFALL_API_KEY=NF-{alnum:32}"],
        lookalikes=["NIGHTFALL_API_KEY={alnum:22}"],
        sources="TruffleHog Kingfisher",
    ),
)
