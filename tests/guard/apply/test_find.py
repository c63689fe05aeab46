import random

from guard.apply.draft import first_two


def test_skipping_by_a_rare_byte_finds_what_a_plain_search_finds():
    chance = random.Random(1)
    for _ in range(300):
        data = bytearray(b"a" * 70_000)
        # Bunched together, they can be rare in the sample and yet use up the skips.
        reach = chance.choice([600, len(data)])
        for _ in range(chance.choice([0, 1, 5, 300, 3000])):
            data[chance.randrange(reach) * chance.choice([1, -1])] = chance.choice(b"bc")
        start = chance.choice([0, len(data) - 12, chance.randrange(600)])
        passage = bytes(data[start : start + chance.randint(1, 12)]) + chance.choice([b"", b"b", b"d"])
        first = data.find(passage)
        expected = [offset for offset in (first, data.find(passage, first + 1)) if offset >= 0]
        assert first_two(bytes(data), passage) == expected
