"""Connectionist temporal classification over sparse frames: the likeliest texts, and the probability of any one."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

import numpy as np

from recognition.reader.reading import FAINTEST, NOTHING

Frame = Mapping[str, float]  # The probability of each token, NOTHING among them.
Search = Callable[[Sequence[Frame]], dict[str, float]]  # Finds texts, each with its probability.

_UNLISTED = FAINTEST / 4  # The probability of a token that its frame did not keep.


def greedy(frames: Sequence[Frame]) -> dict[str, float]:
    """The text of the single likeliest path, which is not always the likeliest text."""
    path = (max(frame, key=frame.__getitem__) for frame in frames)
    text = "".join(token for token, _ in groupby(path) if token != NOTHING)
    return {text: probability_of(text, frames)}


def likeliest(
    frames: Sequence[Frame], width: int = 6, least: float = 2e-3, prior: Callable[[str, str], float] | None = None
) -> dict[str, float]:
    """Prefix beam search. Tokens less likely than `least`, and prefixes that far behind the best, are dropped.

    `prior` weighs each token by the prefix before it, and the results are then scores rather than probabilities.
    """
    # Each prefix has two probabilities: of the paths that end in a blank, and of those that end in its last token.
    beam = {"": (1.0, 0.0)}
    for frame in frames:
        blank = frame.get(NOTHING, 0.0)
        grown = {
            prefix: ((closed + running) * blank, running * frame.get(prefix[-1:], 0.0))
            for prefix, (closed, running) in beam.items()
        }
        for token, probability in frame.items():
            if probability < least or token == NOTHING:
                continue
            for prefix, (closed, running) in beam.items():
                gain = probability * (closed if prefix[-1:] == token else closed + running)
                if prior:
                    gain *= prior(prefix, token)
                before = grown.get(longer := prefix + token)
                grown[longer] = (before[0], before[1] + gain) if before else (0.0, gain)
        if len(grown) > len(beam):
            ranked = sorted([(closed + running, prefix) for prefix, (closed, running) in grown.items()], reverse=True)
            enough = ranked[0][0] * least
            grown = {prefix: grown[prefix] for total, prefix in ranked[:width] if total >= enough}
        beam = grown
    return {prefix: closed + running for prefix, (closed, running) in beam.items()}


def probability_of(text: str, frames: Sequence[Frame]) -> float:
    """The forward sum over every way of laying the text's tokens along the frames."""
    if len(text) > len(frames):
        return 0.0
    tokens = {token: column for column, token in enumerate(dict.fromkeys(NOTHING + text))}
    states = np.zeros(2 * len(text) + 1, np.intp)
    states[1::2] = [tokens[token] for token in text]
    may_skip = np.zeros(len(states))  # Over the blank between two different tokens.
    may_skip[2:] = states[2:] != states[:-2]
    paths = np.zeros(len(states) + 2)
    paths[2] = 1.0
    here, one_back, two_back = paths[2:], paths[1:-1], paths[:-2]
    for emitted in np.array([[frame.get(token, _UNLISTED) for token in tokens] for frame in frames]):
        here[:] = (here + one_back + two_back * may_skip) * emitted[states]
    return float(paths[-2:].sum())
