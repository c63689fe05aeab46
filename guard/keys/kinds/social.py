"""Bots, texts and social networks."""

import base64

from ..kind import Kind
from ..placed import Marked, Named, beside

# An account's id is public, and its token usually follows it.
_AFTER_ACCOUNT = r"AC[0-9a-f]{32}[^A-Za-z0-9](?s:.{0,80}?)(?<![\w/-])(?P<secret>[0-9a-f]{32})"
_TEAMS = r"webhook\.office\.com/webhookb2/[\w@-]{73}/IncomingWebhook/(?P<secret>[A-Za-z0-9]{32}/[\w/-]{36,}+)"


def _starts_with_an_id(token: bytes) -> bool:
    """A bot's token starts with its number, in base64."""
    return base64.b64decode(token[:24]).isdigit()


KINDS = (
    Kind(
        "twilio",
        "a Twilio auth token",
        "TWILIO_AUTH_TOKEN",
        [
            Named(r"twilio_.*(?:token|secret)", "[A-Za-z0-9]{32}"),
            Marked("AC[0-9a-f]{16}", _AFTER_ACCOUNT, plugin="twilio.TwilioKeyDetector"),
        ],
        examples=["TWILIO_AUTH_TOKEN={hex:32}", 'twilio("AC{hex:32}", "{hex:32}")'],
        lookalikes=["AC{hex:32}", '["AC{hex:32}", "CA{hex:32}"]'],
        sources="TruffleHog Kingfisher",
    ),
    Kind(
        "discord_bot",
        "a Discord bot token",
        "DISCORD_TOKEN",
        [
            Marked(
                # The base64 of six digits. Its dots would be a mark too, but code is full of those.
                "[MNO][DTjz][AEIMQUYcgk][0-5w-z]" * 2,
                r"[A-Za-z0-9]{24,26}+\.[\w-]{6}\.[\w-]{27,38}+",
                plugin="discord.DiscordBotTokenDetector",
                confirm=_starts_with_an_id,
            )
        ],
        examples=["MTA1NDk3NjQ4MjEwMzk1NzYyMQ.{url:6}.{url:38}", "NzQ4MjEwMzk1NzYyMTA1NDk3.{url:6}.{url:27}"],
        lookalikes=["M{alnum:23}.{url:6}.{url:27}"],
        sources="TruffleHog Kingfisher",
    ),
    Kind(
        "meta",
        "a Meta access token",
        "META_ACCESS_TOKEN",
        beside(
            "EAA",
            body="[A-Za-z0-9]{100,}+",
            near="facebook|whatsapp|instagram|meta|fb_|access_?token",
        ),
        examples=["WHATSAPP_TOKEN=EAAM{alnum:180}"],
        lookalikes=["EAAM{alnum:180}"],
        sources="gitleaks Kingfisher",
    ),
    Kind(
        "facebook_secret",
        "a Facebook app secret",
        "FACEBOOK_APP_SECRET",
        [Named("(?:facebook|fb)_.*secret", "[0-9a-f]{32}")],
        examples=["FACEBOOK_APP_SECRET={hex:32}"],
        lookalikes=["FACEBOOK_APP_SECRET={hex:20}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "messagebird",
        "a MessageBird key",
        "MESSAGEBIRD_API_KEY",
        [Named("message_?bird", "[A-Za-z0-9]{25}")],
        examples=["MESSAGEBIRD_API_KEY={alnum:25}"],
        lookalikes=["MESSAGEBIRD_API_KEY={alnum:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "sendbird",
        "a Sendbird token",
        "SENDBIRD_API_TOKEN",
        [Named("sendbird", "[0-9a-f]{40}")],
        examples=["SENDBIRD_API_TOKEN={hex:40}"],
        lookalikes=["SENDBIRD_API_TOKEN={hex:20}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "intercom",
        "an Intercom token",
        "INTERCOM_ACCESS_TOKEN",
        [Named("intercom", "[A-Za-z0-9+/]{59}=")],
        examples=["INTERCOM_ACCESS_TOKEN={base64:59}="],
        lookalikes=["INTERCOM_ACCESS_TOKEN={alnum:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "mattermost",
        "a Mattermost token",
        "MATTERMOST_TOKEN",
        [Named("mattermost", "[a-z0-9]{26}")],
        examples=["MATTERMOST_TOKEN={lower:26}"],
        lookalikes=["MATTERMOST_TOKEN={lower:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "teams_webhook",
        "a Microsoft Teams webhook",
        "TEAMS_WEBHOOK_URL",
        [Marked(r"webhook\.office\.com", _TEAMS)],
        examples=[
            "https://acme.webhook.office.com/webhookb2/{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}@{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}/IncomingWebhook/{hex:32}/{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"
        ],
        lookalikes=["https://acme.webhook.office.com/webhookb2/${id}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "twitter",
        "an X (Twitter) secret",
        "TWITTER_API_SECRET",
        [Named("twitter", r"[A-Za-z0-9]{50}|A{21}[\w%]{80,}")],
        examples=["TWITTER_API_SECRET={alnum:50}"],
        lookalikes=["TWITTER_API_SECRET={alnum:25}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "twitch",
        "a Twitch secret",
        "TWITCH_CLIENT_SECRET",
        [Named("twitch_.*(?:secret|token)", "[a-z0-9]{30}")],
        examples=["TWITCH_CLIENT_SECRET={lower:30}"],
        lookalikes=["TWITCH_CLIENT_SECRET={lower:22}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "pagerduty",
        "a PagerDuty key",
        "PAGERDUTY_API_KEY",
        [Named("pager_?duty", r"u\+[\w+-]{18}")],
        examples=["PAGERDUTY_API_KEY=u+{alnum:18}"],
        lookalikes=["PAGERDUTY_API_KEY={alnum:22}"],
        sources="TruffleHog Kingfisher",
    ),
)
