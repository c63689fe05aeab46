"""Hosted databases."""

import base64
import json
from urllib.parse import unquote

from ..guesses import HostedUrl
from ..kind import Kind
from ..placed import JWT, Marked, Named
from ..samples import jwt
from ..tokens import PADDING, tokens

# How a JSON object starts in base64: with a quote, a space, or a line break of either kind.
_JWT_STARTS = ("eyJ", "eyAi", "ewog", "ewoJ", "ew0K")
# "service_role" at each alignment, so that other JWTs cost the budget nothing.
_NAMES_THE_ROLE = r"(?=[\w-]{0,2000}?(?:c2VydmljZV9yb2xl|NlcnZpY2Vfcm9sZ|zZXJ2aWNlX3JvbG))"
_JWT = rf"[A-Za-z0-9]{{10,300}}+{PADDING}\.{_NAMES_THE_ROLE}[\w-]{{10,2100}}+{PADDING}\.[\w-]{{32,}}+"


def _opens_a_project(key: str) -> bool:
    """A JWT does if it has the service role and is not the one published for local development."""
    if key.startswith("sb"):
        return True
    try:
        claims = json.loads(base64.urlsafe_b64decode(unquote(key).split(".")[1] + "=="))
    except (ValueError, RecursionError):
        return False
    return (
        isinstance(claims, dict)
        and claims.get("role") == "service_role"
        and claims.get("iss") != "supabase-demo"
    )


KINDS = (
    Kind(
        "supabase",
        "a Supabase secret key",
        "SUPABASE_SECRET_KEY",
        [
            *tokens(*_JWT_STARTS, body=_JWT, constant=r"^.*\.", random=True),
            # Every local Supabase has the one key that is left out here.
            *tokens("sb_secret_", body=r"(?!N7UND0Ug)[\w-]{31,}+", random=True),
            *tokens("sbp_", body="(?:(?:oauth|v0)_)?[A-Za-z0-9]{40,}+", constant="^.*_"),
        ],
        examples=[
            jwt(iss="supabase", ref="acme", role="service_role"),
            jwt(role="service_role"),
            "sb_secret_{url:22}_{url:8}",
            "sb_secret_{alnum:32}",
            "sbp_{hex:40}",
            "sbp_oauth_{hex:40}",
        ],
        lookalikes=[
            jwt(iss="supabase", ref="acme", role="anon"),
            jwt(iss="supabase-demo", role="service_role"),
            jwt(role="authenticated", name="service_role"),
            "sb_publishable_{url:22}_{url:8}",
            "sb_secret_N7UND0Ug{url:23}",
            "sb_secret_key_from_the_project_settings_page",
        ],
        confirm=_opens_a_project,
        sources="TruffleHog Kingfisher betterleaks",
    ),
    Kind(
        "planetscale",
        "a PlanetScale password or token",
        "DATABASE_URL",
        tokens("pscale_pw_", "pscale_tkn_", "pscale_oauth_", body=r"[\w-]{32,}+", random=True),
        examples=["pscale_pw_{url:43}", "pscale_tkn_{url:43}"],
        lookalikes=["pscale_pw_xxx", "pscale_pw_password_from_the_connection_dialog"],
        sources="gitleaks TruffleHog Kingfisher",
    ),
    Kind(
        "neon",
        "a Neon password or key",
        "DATABASE_URL",
        [
            *tokens("npg_", body=r"[A-Za-z0-9]{12,16}+(?:@|%40)ep-[\w-]++", constant="[@%].*"),
            *tokens("napi_", body="[A-Za-z0-9]{64}"),
        ],
        examples=[
            "postgresql://owner:npg_{alnum:12}" + "@ep-calm-sea-123456.aws.neon.tech/db",
            "napi_{lower:64}",
        ],
        lookalikes=["napi_create_threadsafe_function", "npg_{alnum:12}"],
        sources="betterleaks",
    ),
    Kind(
        "hosted_database",
        "the password of a hosted database",
        "DATABASE_URL",
        [HostedUrl()],
        examples=[
            "mongodb+srv://app:{alnum:16}@cluster0.ab1cd.mongodb.net/app",
            "postgresql://postgres.{lower:20}:{alnum:16}@aws-0.pooler.supabase.com:6543/postgres",
            "rediss://default:{alnum:44}@calm-sea-1.upstash.io:6379",
        ],
        lookalikes=[
            "mongodb+srv://app:<password>@cluster0.ab1cd.mongodb.net/app",
            "postgres://app:${PASSWORD}@db.neon.tech/app",
        ],
        sources="TruffleHog betterleaks",
        is_weak=True,
    ),
    Kind(
        "convex",
        "a Convex deploy key",
        "CONVEX_DEPLOY_KEY",
        [Marked(r"\|eyJ", r"(?:prod|dev|preview|project):[\w:-]{3,100}+\|(?P<secret>eyJ[\w+/-]{40,}+=*)")],
        examples=["prod:calm-otter-123|eyJ{alnum:53}="],
        lookalikes=["prod:calm-otter-123|eyJ..."],
        sources="provider Kingfisher",
    ),
    Kind(
        "confluent",
        "a Confluent secret",
        "CONFLUENT_API_SECRET",
        [Named("confluent", "[A-Za-z0-9+/]{64}")],
        examples=["CONFLUENT_API_SECRET={base64:64}"],
        lookalikes=["CONFLUENT_API_SECRET={alnum:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "trigger_dev",
        "a Trigger.dev key",
        "TRIGGER_SECRET_KEY",
        tokens(
            "tr_prod_", "tr_stg_", "tr_dev_", "tr_preview_", body="(?:sk_)?[A-Za-z0-9]{20,24}+", random=True
        ),
        examples=["tr_prod_{alnum:24}", "tr_dev_sk_{alnum:24}"],
        lookalikes=["tr_prod_{alnum:8}"],
        sources="provider",
    ),
    Kind(
        "inngest",
        "an Inngest signing key",
        "INNGEST_SIGNING_KEY",
        tokens("signkey-", body="[a-z]{3,12}+-[A-Za-z0-9]{64}", constant="^.*-"),
        examples=["signkey-prod-{hex:64}"],
        lookalikes=["signkey-prod-{hex:8}"],
        sources="Kingfisher",
    ),
    Kind(
        "turso",
        "a Turso token",
        "TURSO_AUTH_TOKEN",
        [Named("turso", JWT)],
        examples=["TURSO_AUTH_TOKEN=eyJhbGciOiJFZERTQSJ9.eyJ{alnum:60}.{url:86}"],
        lookalikes=["TURSO_AUTH_TOKEN=eyJ{alnum:40}"],
        sources="Kingfisher",
    ),
    Kind(
        "upstash",
        "an Upstash token",
        "UPSTASH_REDIS_REST_TOKEN",
        [Named("upstash(?!.*read_only)", r"[\w+/-]{32,}=*")],
        examples=["UPSTASH_REDIS_REST_TOKEN={alnum:60}"],
        lookalikes=["UPSTASH_REDIS_REST_TOKEN={alnum:22}"],
        sources="betterleaks",
    ),
)
