"""Keeps one find of each key, since several shapes may match the same bytes."""

from .kind import Key, Rank

# These prefixes have always refused. A key with any other was at most a guess to a policy of format 1, whose
# waiver of that guess must go on covering it.
_ALWAYS_REFUSED = """%3AAA :AA AGE-SECRET-KEY-1 AKIA ASIA AccountKey GOCSPX- PMAK- SG. api_org_ dckr_oat_
dckr_pat_ discord.com discordapp.com doo_v1_ dop_v1_ dor_v1_ dp.ct. dp.pt. dp.sa. dp.st. ew0K ewoJ ewog eyAi
eyJ fm2_ gho_ ghp_ ghr_ ghs_ ghu_ github_pat_ glc_eyJ gldt- gloas- glpat- glptt- glrt- glsa_ gsk_ hf_
hooks.slack.com lin_api_ lin_oauth_ napi_ nfc_ nfo_ nfp_ npg_ npm_ ntn_ pat pcsk_ pdl_live_apikey_ pplx-
pscale_oauth_ pscale_pw_ pscale_tkn_ pypi-AgEIcHlwaS5vcmc pypi-AgENdGVzdC5weXBpLm9yZw r8_ re_ rk_live_
sb_secret_ sbp_ shpat_ shpca_ shppa_ shpss_ sk- sk-None- sk-admin- sk-ant- sk-or-v1- sk-proj- sk-svcacct-
sk.eyJ sk_live_ sntrys_ sntryu_ sq0atp- sq0csp- vci_ vck_ vcp_ vercel_blob_rw_ whsec_ xai- xapp- xkeysib-
xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xsmtpsib-"""
# Two keys side by side in base64 can share a few digits.
_SHARED = 8


def distinct(keys: list[Key]) -> list[Key]:
    """Keeps one of any two finds of the same key: the surer, the longer, or the one at an even offset."""
    kept: list[Key] = []
    for key in sorted(keys, key=lambda key: (key.start, -key.rank)):
        while kept and _are_one(kept[-1], key):
            key = _merged(kept.pop(), key)
        kept.append(key)
    return kept


def _are_one(first: Key, second: Key) -> bool:
    overlap = min(first.end, second.end) - max(first.start, second.start)
    is_same = first.kind is second.kind or first.rank != second.rank or first.rank is Rank.PLACED
    # One kind's prefix may end in another's, as `csk-` does in `sk-`.
    is_inside = first.end == second.end and first.secret == second.secret
    return is_inside or (is_same and (overlap > _SHARED or first.start == second.start))


def _merged(first: Key, second: Key) -> Key:
    best, other = sorted(
        (first, second), key=lambda k: (k.rank, k.end - k.start, k.start % 2 == 0), reverse=True
    )
    guess = other.identity if other.certainty == "guess" else other.guessed_as
    if not guess or best.guessed_as or best.certainty != "key" or _has_always_refused(best):
        return best
    return best._replace(guessed_as=guess)


def _has_always_refused(key: Key) -> bool:
    is_known = key.kind.name == "private_key" or key.prefix.lstrip("0123456789") in _ALWAYS_REFUSED.split()
    return key.rank is Rank.FORMAT and is_known
