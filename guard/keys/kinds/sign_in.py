"""Services that sign people in."""

from ..kind import Kind
from ..placed import Named
from ..tokens import tokens

KINDS = (
    Kind(
        "clerk",
        "a Clerk development key",
        "CLERK_SECRET_KEY",
        [Named("clerk", "sk_test_[A-Za-z0-9]{32,}")],
        examples=["CLERK_SECRET_KEY=sk_test_{alnum:42}"],
        lookalikes=["CLERK_SECRET_KEY=pk_test_{alnum:42}"],
        sources="provider betterleaks",
    ),
    Kind(
        "auth0",
        "an Auth0 client secret",
        "AUTH0_CLIENT_SECRET",
        [Named("auth_?0_.*secret", r"[\w-]{64}")],
        examples=["AUTH0_CLIENT_SECRET={url:64}"],
        lookalikes=["AUTH0_CLIENT_SECRET={alnum:22}"],
        sources="TruffleHog betterleaks",
    ),
    Kind(
        "okta",
        "an Okta token",
        "OKTA_API_TOKEN",
        [Named("okta", r"00[\w-]{40}")],
        examples=["OKTA_API_TOKEN=00{url:40}"],
        lookalikes=["OKTA_API_TOKEN={alnum:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "intra",
        "a 42 Intra client secret",
        "INTRA_CLIENT_SECRET",
        tokens("s-s4t2ud-", "s-s4t2af-", body="[A-Za-z0-9]{64}"),
        examples=["s-s4t2ud-{hex:64}"],
        lookalikes=["u-s4t2ud-{hex:64}"],
        sources="gitleaks TruffleHog",
    ),
)
