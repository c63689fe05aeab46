import pytest

from guard.keys.mask import Masker, mask
from guard.keys.samples import expand
from guard.keys.search import KeySearch
from guard.model.excerpt import index_of_column
from guard.testing import check, edit, write
from tests.support.keys import AWS, GITHUB, PEM, STRIPE

HARMLESS = {
    "code": "const task_live_migrations = useV2SessionStorageAdapterFactory2024(re_export);",
    "lock file": expand('"integrity": "sha512-{base64:86}==",'),
    "example": f"STRIPE_KEY=sk_live_{'x' * 24}",
}


def test_a_key_keeps_its_prefix_and_its_length():
    assert mask(f"a {STRIPE}, b") == "a sk_live_[24 characters masked], b"


def test_two_keys_run_together_are_masked_as_one():
    assert mask(f"a {AWS}{GITHUB} b") == "a AKIA[56 characters masked] b"


def test_a_fragment_is_masked_once_its_source_is_known():
    assert mask(f"a {GITHUB[-9:]} b", GITHUB.encode()) == "a [9 characters masked] b"


def test_a_word_in_a_made_up_key_stays_readable():
    assert mask("a password", b"sk_live_" + b"password4Tests") == "a password"


def test_long_text_is_cut():
    assert len(mask("é" * 10**6)) < 10**4


@pytest.mark.parametrize("line", HARMLESS.values(), ids=HARMLESS)
@pytest.mark.parametrize("others", [{}, {"old.pem": PEM}], ids=["alone", "with a key elsewhere"])
def test_suggestions_and_candidates_without_a_key_are_whole(line, others):
    tree = {"a": f"\t{line}\n", "b": f"{line} end\nother end\n", **others}
    missing, repeated = check(
        edit("a", f"    {line}\n", "    x\n"), edit("b", "end", "x"), tree=tree
    ).refusals
    assert line in missing.suggestion.passage
    first, _ = repeated.details["candidates"]
    assert line in first["passage"]


@pytest.mark.parametrize("name", ["code", "lock file"])
def test_an_excerpt_without_a_key_is_whole(name):
    [finding] = check(edit("a", "end", "x"), tree={"a": f"{HARMLESS[name]} end end"}).refusals
    assert finding.excerpt == f"{HARMLESS[name]} end end"


def test_a_fragment_of_a_key_in_another_file_is_masked():
    verdict = check(write("a", GITHUB), edit("b", "end", "x"), tree={"b": f"{GITHUB[4:]} end end"})
    assert verdict.refusals[0].excerpt == "[36 characters masked] end end"


def test_with_too_many_keys_to_learn_any_long_word_of_an_excerpt_is_masked():
    keys = [expand("ghp_{alnum:36}", seed) for seed in range(3000)]
    tree = {"b": f"{keys[-1][4:]} end end"}
    verdict = check(write("a", "\n".join(keys)), edit("b", "end", "x"), tree=tree)
    assert verdict.refusals[0].excerpt == "[36 characters masked] end end"


def test_a_search_that_did_not_finish_hides_the_key_that_it_never_reached():
    search, data = KeySearch(), (f"{AWS} " * 30_000 + GITHUB).encode()
    keys, complete = search.scan(data)
    assert not complete
    assert keys[-1].end < (start := len(data) - len(GITHUB))
    masker = Masker(search)
    assert masker.overlaps_key(data, start, len(data))
    assert masker.quote(data, start, start, len(data), "utf-8") == ("", "[40 characters masked]")


@pytest.mark.parametrize("keys", [0, 1, 9, 30, 200])
@pytest.mark.parametrize("gap", [0, 100, 190, 500])
def test_the_column_is_found_in_an_excerpt_after_masks_and_cuts(keys, gap):
    line = f"{AWS} " * keys + " " * gap + "here" + "." * 500 + "here"
    [finding, *_] = check(edit("a", "here", "x"), tree={"a": line}).refusals
    assert finding.excerpt[index_of_column(finding.excerpt, finding.column) :].startswith("here")
