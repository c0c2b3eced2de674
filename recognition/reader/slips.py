"""Which changes of letter children make, and which are far more often a reader's mistake."""

from Levenshtein import editops

from recognition.reader.rules import Kind, Rules, without_accents

# Letters that sound alike, or that are each other's mirror image.
MIXED_UP = ["aeiouy", "cgkq", "csxz", "gjy", "bdpq", "mn", "dt", "bv", "fv", "uw", "vw"]


def rare_slips(key: str, written: str, rules: Rules) -> int:
    """How many letters of the key are replaced by one that no sound explains, as in "opeu" or "wniting"."""
    if rules.kind == Kind.NUMBER or rules.language == "pinyin":
        return 0
    swaps = ((key[at], written[to]) for edit, at, to in editops(key, written) if edit == "replace")
    pairs = (set(without_accents(one + other).lower()) for one, other in swaps)
    return sum(
        len(pair) == 2 and all("a" <= letter <= "z" for letter in pair) and not any(map(pair.issubset, MIXED_UP))
        for pair in pairs
    )
