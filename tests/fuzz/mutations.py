"""Random changes to an input."""

LONGEST = 4096
ODD_BYTES = [b"\0", b"\r", b"\n", b"\r\n", b"\t", b" ", b"\xff", b"\xef\xbb\xbf", b"9" * 30]
ODD_BYTES += [letter.encode() for letter in "é\u0130\u0663\u00b2\u00a0\u2028\x85\x0c"]


def mutate(data, target, rng):
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start, end = pick_span(data, rng)
        word = rng.choice(target.WORDS)
        seed = rng.choice(target.SEEDS)
        replacements = [
            b"",
            word,
            word + data[start:end],
            rng.choice(ODD_BYTES) + data[start:end],
            rng.randbytes(1) + data[start + 1 : end],
            data[start:end] * rng.choice([2, 3, 40]),
            seed[slice(*pick_span(seed, rng))] + data[start:end],
        ]
        data = (data[:start] + rng.choice(replacements) + data[end:])[:LONGEST]
    return data


def pick_span(data, rng):
    start = rng.randint(0, len(data))
    return start, start + rng.randint(0, rng.choice([1, 4, 16, 120]))


def stretcher(data, target, rng):
    """A function that makes the input as long as asked, by repeating one piece in one place."""
    start, end = pick_span(data, rng)
    words = b"".join(rng.choices(target.WORDS, k=rng.randint(1, 2)))
    piece = rng.choice([data[start:end], words]) or b"a"
    return lambda size: data[:start] + piece * (size // len(piece)) + data[start:]
