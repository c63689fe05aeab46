from guard.text.words import closest, nearest


def test_nearest_offers_one_name_or_all():
    assert nearest("Public_Path", ["name", "public_paths"]) == "Did you mean `public_paths`?"
    assert nearest("zzz", ["b", "a"]) == "Use one of: a, b."
    assert nearest("zzz", []) == "Use one of: none."


def test_closest_ignores_letter_case_and_answers_as_the_name_is_spelt():
    assert closest("tokenfile", ["TOKEN_FILE", "POLICY"]) == "TOKEN_FILE"
    assert closest("POLICE", ["policy"], likeness=0.9) is None
    assert closest("policy" * 1_000_000, ["policy"]) is None
