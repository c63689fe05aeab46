"""Mail and push messages."""

from ..kind import Kind
from ..placed import UUID, Marked, Named, beside
from ..tokens import tokens

KINDS = (
    Kind(
        "mailgun",
        "a Mailgun key",
        "MAILGUN_API_KEY",
        [
            *beside("key-", body="[a-z0-9]{32}", near="mailgun", tail="[0-9a-f]{8}"),
            Named("mailgun", "[0-9a-f]{32}-[0-9a-f]{8}-[0-9a-f]{8}"),
            Marked("-[0-9a-f]{8}-[0-9a-f]{8}", "[0-9a-f]{32}-[0-9a-f]{8}-[0-9a-f]{8}"),
        ],
        examples=["{hex:32}-{hex:8}-{hex:8}", 'mailgun("key-{hex:32}")'],
        lookalikes=["cache-key-{hex:32}"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "mailchimp",
        "a Mailchimp key",
        "MAILCHIMP_API_KEY",
        [Marked(r"[0-9a-f]{4}-us\d", r"[0-9a-f]{32}-us\d\d?+", plugin="mailchimp.MailchimpDetector")],
        examples=["{hex:32}-us21"],
        lookalikes=["{hex:32}-us-east-1"],
        sources="gitleaks TruffleHog",
    ),
    Kind(
        "mailersend",
        "a MailerSend token",
        "MAILERSEND_API_KEY",
        tokens("mlsn.", body="[A-Za-z0-9]{30,}+", random=True),
        examples=["mlsn.{hex:64}"],
        lookalikes=["mlsn.{hex:12}"],
        sources="betterleaks",
    ),
    Kind(
        "postmark",
        "a Postmark token",
        "POSTMARK_SERVER_TOKEN",
        [Named("postmark", UUID)],
        examples=["POSTMARK_SERVER_TOKEN={hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
        lookalikes=["POSTMARK_SERVER_TOKEN={hex:20}"],
        sources="TruffleHog betterleaks",
    ),
    Kind(
        "klaviyo",
        "a Klaviyo private key",
        "KLAVIYO_API_KEY",
        [Named("klaviyo", "pk_(?:[A-Za-z0-9]{6}_)?[0-9a-f]{34}")],
        examples=["KLAVIYO_API_KEY=pk_{hex:34}"],
        lookalikes=["KLAVIYO_API_KEY={alnum:22}"],
        sources="TruffleHog Kingfisher",
    ),
    Kind(
        "onesignal",
        "a OneSignal key",
        "ONESIGNAL_REST_API_KEY",
        [*tokens("os_v2_app_", "os_v2_org_", body="[A-Za-z0-9]{103}"), Named("one_?signal_rest", UUID)],
        examples=["os_v2_app_{lower:103}", "ONESIGNAL_REST_API_KEY={hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
        lookalikes=["os_v2_app_{lower:20}"],
        sources="TruffleHog Kingfisher",
    ),
)
