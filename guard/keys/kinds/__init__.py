"""The kinds of key, each beside its true and false examples, and the sources of its format."""

from . import (
    ai,
    ai_tools,
    cloud,
    code_hosts,
    content,
    databases,
    infrastructure,
    mail,
    messaging,
    monitoring,
    payments,
    private_keys,
    sign_in,
    social,
    workplace,
)

KINDS = tuple(
    kind
    for group in (
        payments,
        cloud,
        infrastructure,
        code_hosts,
        ai,
        ai_tools,
        databases,
        messaging,
        mail,
        social,
        sign_in,
        workplace,
        content,
        monitoring,
        private_keys,
    )
    for kind in group.KINDS
)
