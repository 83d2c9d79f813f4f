"""Carries a dependency tree from words over to the tokens that they came from."""

from collections.abc import Sequence
from itertools import pairwise

NOWHERE = -1


def depths(heads: Sequence[int]) -> list[int]:
    """How far each node is from its root, which is its own head."""
    found = [0 if head == node else NOWHERE for node, head in enumerate(heads)]
    for node in range(len(heads)):
        path = []
        while found[node] == NOWHERE:
            # Marking the path ends the walk even if a faulty parser made a cycle.
            found[node] = 0
            path.append(node)
            node = heads[node]
        for depth, below in enumerate(reversed(path), found[node] + 1):
            found[below] = depth
    return found


def token_arcs(
    heads: Sequence[int], owners: Sequence[int], mains: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Each token's head, and the word whose label its arc takes.

    heads, owners: for each word, its head and its token, or NOWHERE.
    mains: for each token, its main word, or NOWHERE if it owns none. It is then left as a root.
    """
    depth = depths(heads)
    tops = []
    for token, word in enumerate(mains):
        while word != NOWHERE and owners[heads[word]] == token and depth[heads[word]] < depth[word]:
            word = heads[word]
        tops.append(word)
    token_heads = list(range(len(mains)))
    for token, top in enumerate(tops):
        word = top
        while word != NOWHERE and depth[heads[word]] < depth[word]:
            word = heads[word]
            # Every arc leads to a token that stands higher, so there can be no cycle.
            if owners[word] != NOWHERE and depth[tops[owners[word]]] < depth[top]:
                token_heads[token] = owners[word]
                break
    return token_heads, tops


def one_root_each(heads: list[int], starts: Sequence[int], has_word: Sequence[bool]) -> list[int]:
    """Turn a forest into one tree for each sentence, in place. Returns the tokens that moved."""
    moved = []
    for first, last in pairwise([*starts, len(heads)]):
        loose = [i for i in range(first, last) if heads[i] == i or not first <= heads[i] < last]
        root = max(loose, key=lambda i: (has_word[i], heads[i] == i))
        for token in loose:
            if heads[token] != root or token != root:
                moved.append(token)
            heads[token] = root
    return moved
