"""Names cut to fit an axis or a track."""

import re
from collections import Counter
from collections.abc import Sequence


def short_names(names: Sequence[str], most: int = 14) -> list[str]:
    """A long name loses its unit, the opening words that others share, and its middle."""
    bare = [tuple(re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", name).split() or [name]) for name in names]
    openings = Counter(words[:length] for words in bare for length in range(1, len(words)))
    short = []
    for name, words in zip(names, bare, strict=True):
        shared = sum(openings[words[:length]] > 2 for length in range(1, len(words)))
        own = name
        if len(name) > most:
            own = ("…" if shared else "") + " ".join(words[shared:])
        short.append(own if len(own) <= most else f"{own[: most // 2 - 1]}…{own[-(most // 2) :]}")
    return short
