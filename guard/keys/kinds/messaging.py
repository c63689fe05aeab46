"""Chat, and the commonest senders of mail."""

from ..kind import Kind
from ..tokens import SLASH, Token, tokens

KINDS = (
    Kind(
        "slack",
        "a Slack token or webhook",
        "SLACK_TOKEN",
        [
            *tokens(
                "xoxb-",
                "xoxp-",
                "xoxa-",
                "xoxr-",
                "xoxs-",
                "xoxc-",
                body=r"(?:\d{1,16}+-){1,4}+[A-Za-z0-9]{16,}+|(?:[xX0]{1,16}+-){2,4}+[xX0]{4,}+",
                real=r"(?:\d+-)+[A-Za-z0-9]{24}",
                constant=r"^(?:\d+-)+",
                random=True,
            ),
            *tokens("xapp-", body=r"\d-[A-Za-z0-9]{8,16}+-\d{1,16}+-[A-Za-z0-9]{32,}+", constant="^.*-"),
            *tokens("xoxe-", body=r"\d-[A-Za-z0-9]{100,}+", constant="^.*-"),
            *tokens(
                "hooks.slack.com",
                body=f"{SLASH}(?:services|workflows|triggers){SLASH}(?:[A-Za-z0-9]{{1,24}}+{SLASH}){{2,3}}+[A-Za-z0-9]{{23,}}+",
                constant=f"^.*{SLASH}",
                random=True,
            ),
        ],
        examples=[
            "xoxb-{digits:13}-{digits:13}-{alnum:24}",
            "xoxb-{digits:12}-{alnum:24}",
            "xoxp-{digits:12}-{digits:12}-{digits:13}-{hex:32}",
            "xoxe.xoxp-1-{alnum:164}",
            "xoxe-1-{alnum:146}",
            "xapp-1-A{upper:10}-{digits:13}-{hex:64}",
            "https://hooks.slack.com/services/T{upper:8}/B{upper:10}/{alnum:24}",
        ],
        lookalikes=[
            "xoxb-your-bot-token",
            "xoxb-1234-5678-abcdef",
            "https://hooks.slack.com/services/YOUR/WEBHOOK/URL",
        ],
        sources="gitleaks TruffleHog Kingfisher",
    ),
    Kind(
        "discord_webhook",
        "a Discord webhook",
        "DISCORD_WEBHOOK_URL",
        tokens(
            "discord.com",
            "discordapp.com",
            body=rf"{SLASH}api{SLASH}(?:v\d\d?{SLASH})?webhooks{SLASH}\d{{17,20}}+{SLASH}[\w-]{{60,}}+",
            constant=f"^.*{SLASH}",
            random=True,
        ),
        examples=[
            "https://discord.com/api/webhooks/{digits:19}/{url:68}",
            "https://discordapp.com/api/v10/webhooks/{digits:18}/{url:68}",
        ],
        lookalikes=["https://discord.com/api/webhooks/{digits:19}/${token}"],
        sources="TruffleHog Kingfisher",
    ),
    Kind(
        "telegram",
        "a Telegram bot token",
        "TELEGRAM_BOT_TOKEN",
        [Token(colon + "AA", r"[\w-]{33,34}+", after_id=True, random=True) for colon in (":", "%3A")],
        examples=[
            "{digits:10}:AA{url:33}",
            "https://api.telegram.org/bot{digits:9}:AA{url:33}/getMe",
        ],
        lookalikes=["key:AA{url:33}", "{digits:10}:AA{url:12}", "{digits:10}:AA{alnum:60}"],
        sources="gitleaks TruffleHog detect-secrets",
    ),
    Kind(
        "sendgrid",
        "a SendGrid key",
        "SENDGRID_API_KEY",
        tokens("SG.", body=r"[\w-]{20,24}+\.[\w-]{39,}+", real=r"[\w-]{22}\.[\w-]{43}", random=True),
        examples=["SG.{url:22}.{url:43}"],
        lookalikes=[
            "MSG.{url:22}.{url:43}",
            "SG.notification_templates.password_reset_instructions_for_new_accounts",
        ],
        sources="gitleaks TruffleHog Kingfisher",
    ),
    Kind(
        "resend",
        "a Resend key",
        "RESEND_API_KEY",
        tokens(
            "re_", body="[A-Za-z0-9]{8}_[A-Za-z0-9]{24}|[xX]{24,}+", tail=r"\w{8}[_xX]\w{15}", random=True
        ),
        examples=["re_{alnum:8}_{alnum:24}"],
        lookalikes=[
            "re_validate_somethinglongwithoutdigits",
            "re_validate_customerEmailAddressList",
            "re_compiled_expressionforphonenumber",
            "store_{alnum:8}_{alnum:24}",
        ],
        sources="betterleaks",
    ),
    Kind(
        "brevo",
        "a Brevo key",
        "BREVO_API_KEY",
        tokens("xkeysib-", "xsmtpsib-", body="[A-Za-z0-9]{64}-[A-Za-z0-9]{16}"),
        examples=["xkeysib-{hex:64}-{alnum:16}", "xsmtpsib-{hex:64}-{alnum:16}"],
        lookalikes=["xkeysib-{hex:16}"],
        sources="gitleaks TruffleHog Kingfisher",
    ),
)
