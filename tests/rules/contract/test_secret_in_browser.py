import pytest

from guard.testing import codes, verify, write

LEVELS = {
    "VITE_OPENAI_API_KEY": "refuses",
    "NEXT_PUBLIC_STRIPE_SECRET_KEY": "refuses",
    "PUBLIC_SUPABASE_SERVICE_ROLE_KEY": "refuses",
    "VITE_ADMIN_PASSWORD": "warns",
    "VITE_MAILGUN_PUBLIC_KEY": "warns",
    "NEXT_PUBLIC_STRIPE_PUBLISHABLE_KEY": None,
    "VITE_SUPABASE_ANON_KEY": None,
    "VITE_API_URL": None,
    "OPENAI_API_KEY": None,
}
USES = {
    "by index": ('export const key = import.meta.env["VITE_GROQ_API_KEY"];', "refuses"),
    "unpacked": ("export const { VITE_GROQ_API_KEY, MODE } = import.meta.env;", "refuses"),
    "in a comment": ("// Never read import.meta.env.VITE_GROQ_API_KEY.", "warns"),
    "in a message": ('export const hint = "Remove VITE_GROQ_API_KEY";', "warns"),
}


def level(line):
    verdict = verify(write("ai.js", f"{line}\n")).verdict
    if "secret_in_browser" in codes(verdict.refusals):
        return "refuses"
    return "warns" if "secret_in_browser" in codes(verdict.warnings) else None


@pytest.mark.parametrize("name", LEVELS)
def test_only_a_name_that_is_surely_secret_refuses(name):
    assert level(f"export const key = import.meta.env.{name};") == LEVELS[name]


@pytest.mark.parametrize(("line", "expected"), USES.values(), ids=USES)
def test_only_code_that_reads_it_refuses(line, expected):
    assert level(line) == expected


def test_an_old_one_is_not_told_again():
    old = "export const key = import.meta.env.VITE_OPENAI_API_KEY;\n"
    verdict = verify(write("ai.js", f"// The key.\n{old}"), tree={"ai.js": old}).verdict
    assert verdict.refusals == verdict.warnings == []
