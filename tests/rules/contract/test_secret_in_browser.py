import pytest

from guard.testing import codes, verify, write


@pytest.mark.parametrize(
    ("name", "warns"),
    [
        ("VITE_OPENAI_API_KEY", True),
        ("NEXT_PUBLIC_STRIPE_SECRET_KEY", True),
        ("PUBLIC_SUPABASE_SERVICE_ROLE_KEY", True),
        ("VITE_ADMIN_PASSWORD", True),
        ("NEXT_PUBLIC_STRIPE_PUBLISHABLE_KEY", False),
        ("VITE_SUPABASE_ANON_KEY", False),
        ("VITE_API_URL", False),
        ("OPENAI_API_KEY", False),
    ],
)
def test_a_secret_under_a_name_for_the_browser_warns(name, warns):
    verdict = verify(write("ai.js", f"export const key = import.meta.env.{name};\n")).verdict
    assert verdict.allowed
    assert codes(verdict.warnings) == ["secret_in_browser"] * warns


def test_an_old_one_does_not_warn_again():
    old = "export const key = import.meta.env.VITE_OPENAI_API_KEY;\n"
    assert not verify(write("ai.js", f"// The key.\n{old}"), tree={"ai.js": old}).verdict.warnings
