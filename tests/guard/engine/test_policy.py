import pytest

from guard import Guard, Policy, PolicyError
from guard.engine.catalogue import Catalogue
from guard.testing import check, delete, write

WAIVER = '[[waivers]]\ncode = "protected_path"\nreason = "Agreed"\npaths = ["a"]\n'
FULL = f'[levels]\nexisting_secret = "refuse"\n[rules.change_size]\nmax_files = 100\n{WAIVER}'


def windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def digest(text):
    return Guard(Policy(text)).policy_digest


@pytest.mark.parametrize("save", [str, windows])
@pytest.mark.parametrize(
    ("text", "line", "named"),
    [
        ("\n[level]", 2, "`levels`"),
        ("\n[levels\n", 2, "not TOML"),
        ('[levels]\nexisting_secrets = "refuse"', 2, "`existing_secret`"),
        ('[levels]\nexisting_secret = "deny"', 2, "'refuse'"),
        ("\n[rules.change_sizes]", 2, "`change_size`"),
        ("[rules.change_size]\nmax_file = 1", 2, "`max_files`"),
        ('[rules.change_size]\nmax_files = "1"', 2, "whole number"),
        ("[rules.change_size]\nmax_files = 0", 2, "greater than"),
        ("[rules.editors_only]\nenabled = false", 2, "not a known key"),
        ('[rules.protected_paths]\npaths = [\n"a",\n"./b",\n]', 4, "matches nothing"),
        ('plugins = [\n"not_installed",\n]', 2, "not_installed"),
        (WAIVER + WAIVER.replace('paths = ["a"]', ""), 5, "`fingerprint` or `paths`"),
        (WAIVER.replace('reason = "Agreed"', ""), 1, "reason"),
        (WAIVER.replace("Agreed", " "), 3, "reason"),
        (WAIVER.replace("protected_path", "protected"), 2, "`protected_path`"),
        (WAIVER + "apps = []", 5, "apps"),
        (WAIVER + 'expires = "2027-03-01"', 5, "without quotes"),
    ],
)
def test_a_mistake_names_its_line(text, line, named, save):
    with pytest.raises(PolicyError, match=f"^p.toml, line {line}: ") as caught:
        Guard(Policy(save(text), "p.toml"))
    assert named in str(caught.value)


@pytest.mark.parametrize(
    "code", [name for name, code in Catalogue(Policy()).for_check.codes.items() if code.fixed]
)
def test_a_fixed_code_cannot_be_relaxed(code):
    for text in (f'levels.{code} = "warn"', f'levels.{code} = "off"', WAIVER.replace("protected_path", code)):
        with pytest.raises(PolicyError, match="always refuses"):
            Guard(Policy(text))
    assert digest(f'levels.{code} = "refuse"') == digest("")


def test_a_file_that_cannot_be_read(tmp_path):
    for path in (tmp_path / "missing.toml", tmp_path):
        with pytest.raises(PolicyError, match="cannot be read"):
            Policy.load(path)


def test_the_digest_ignores_layout_and_spelt_out_defaults():
    assert digest(FULL) == digest(windows("# Ours\n\n" + FULL))
    assert digest("") == digest("rules.change_size.max_files = 200")


def test_the_digest_covers_levels_settings_and_waivers():
    texts = [
        "",
        FULL,
        FULL.replace("refuse", "off"),
        FULL.replace("100", "99"),
        FULL + "expires = 2027-03-01",
    ]
    assert len(set(map(digest, texts))) == len(texts)


def test_docs_url_makes_the_guards_own_pages_links():
    verdict = check(write("./a"), delete("b"), policy='docs_url = "https://docs.example/guard"')
    assert [finding.docs for finding in verdict.refusals] == [
        "https://docs.example/guard#invalid_path",
        "https://basemodo.com/docs/errors#nothing_to_delete",
    ]
