import random

from guard.apply.find import first_two


def test_it_finds_what_a_plain_search_finds():
    chance = random.Random(1)
    for _ in range(600):
        data = bytearray(chance.choice([b"a", b"ab", b"\0\xffa"]) * chance.choice([10, 3000, 20_000]))
        for _ in range(chance.choice([0, 1, 5, 300])):
            data[chance.randrange(len(data))] = chance.choice(b"bc")
        size = chance.choice([1, 12, 47, 48, 49, 200])
        start = max(chance.choice([0, len(data) - size, chance.randrange(len(data))]), 0)
        passage = (
            chance.choice([b"", b"", b"c"]) + data[start : start + size] + chance.choice([b"", b"", b"d"])
        )
        first = data.find(passage)
        expected = [offset for offset in (first, data.find(passage, first + 1)) if offset >= 0]
        assert first_two(bytes(data), bytes(passage)) == expected
