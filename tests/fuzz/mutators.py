"""Functions that return a copy of their input with one random change."""

import re

# fmt: off
EDGE_CASE_VALUES = [
    None, True, 0, -1, 2.5, 10**30, 10**400, float("nan"), float("inf"),
    "", "x", "\ud83d", "../..", [], [None], [[]], {}, {"a": {}},
]
# fmt: on
TOKENS = [
    *"{ } [ ] ( ) : , . * ? | & ! @ ` ' \" \\ - # == < || && [] [0] [?a] [::-1] `1` 'a' null true ~ {{ }} {% %} &a *a".split(),  # noqa: SIM905
    *"for let from value fields cases when join rest output params files records file map sort_by length loop".split(),  # noqa: SIM905
    *["\n", "\t", "  ", "\0", "\u2028", "é", "{% if a %}", "{% endif %}", "{% for a in a %}", "{% endfor %}", "1e999"],
]


def mutate_bytes(rng, content):
    start, end = sorted(rng.randrange(len(content) + 1) for _ in range(2))
    noise = rng.randbytes(rng.randrange(1, 5))
    truncated = content[:start]
    with_insertion = content[:start] + noise + content[start:]
    with_overwrite = content[:start] + noise + content[start + len(noise) :]
    with_deletion = content[:start] + content[end:]
    with_duplication = content[:end] + content[start:]
    return rng.choice([truncated, with_insertion, with_overwrite, with_deletion, with_duplication])


def mutate_text(rng, text):
    """Delete, replace or extend one line or one token of `text`."""
    separator = rng.choice([r"(\n)", r"(\W)", r"(\W)"])
    parts = re.split(separator, text)
    index = rng.randrange(len(parts))
    parts[index] = rng.choice(["", rng.choice(parts), rng.choice(TOKENS), parts[index] + rng.choice(TOKENS)])
    return "".join(parts)


def mutate_value(rng, value):
    """Delete one nested member of `value`, or replace it with an edge case."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(EDGE_CASE_VALUES)
    mutated = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.15:
        del mutated[key]
    else:
        mutated[key] = mutate_value(rng, value[key])
    return mutated
