"""Writes a policy's custom rule."""

import json


def rule(when, paths='paths = ["*"]', code="own"):
    return (
        f'[[custom]]\ncode = "{code}"\nmessage = "No."\nfix = "Do not."\nwhen = {json.dumps(when)}\n{paths}\n'
    )
