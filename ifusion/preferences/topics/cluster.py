"""Groups pages by their terms: Louvain communities of nearest neighbours, refined as in spherical k-means."""

import math
from collections.abc import Iterator

import networkx  # type: ignore[import-untyped]
import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ifusion.fusion.arrays import Floats, Integers
from ifusion.preferences.topics.tfidf import Terms, unit_rows
from ifusion.preferences.topics.vocabulary import EVERYDAY_RARITY

NO_GROUP = -1
MOST_GROUPS = 60  # unless more are asked for
MOST_COMPARED = 2000  # pages compared with each other; the rest join the nearest group, which keeps the cost linear
_NEIGHBOURS, _MOST_NEIGHBOURS = 0.7, 20  # the first is per square root of the number of pages
_ALIKE = 0.05  # a smaller cosine is a chance word in common
_ONE_SUBJECT = 0.2  # parts of a community that are less alike than this are different subjects
_NEARLY_ALL, _MOST = 0.9, 0.6  # shares of pages
_ROUNDS = 3
_BATCH = 5000  # pages
_GROWTH = (60, 200)  # from each of these numbers of pages on, the smallest group has one page more


def group_pages(terms: Terms, count: int | None = None) -> Integers:
    """Each page's group, numbered from 0, or NO_GROUP. There are `count` groups, if so many pages have terms."""
    is_specific = terms.rarity > EVERYDAY_RARITY
    usable = np.flatnonzero(terms.vectors @ is_specific)
    groups = np.full(len(terms.pages), NO_GROUP)
    if not len(usable):
        return groups
    # By a hash of the id, so that the order of the rows plays no part, and the sample changes little as history grows.
    usable = usable[np.argsort(pd.util.hash_array(terms.pages.to_numpy(object)[usable]), kind="stable")]
    vectors = terms.vectors[usable]
    # A term of one page alone joins no pages, and would make that page look unlike all others.
    is_shared = np.bincount(vectors.indices)[vectors.indices] > 1
    shared = unit_rows(csr_array((vectors.data * is_shared, vectors.indices, vectors.indptr), vectors.shape))

    sample = slice(max(MOST_COMPARED, count or 0))
    found = np.full(len(usable), NO_GROUP)
    found[sample] = _first_groups(vectors[sample], shared[sample], count)
    for _ in range(_ROUNDS):
        moved = _nearest_groups(vectors, shared, found)
        while count and (emptied := (found != NO_GROUP) & ~np.isin(found, moved)).any():
            moved[emptied] = found[emptied]
        if np.array_equal(moved, found):
            break
        found = moved
    if count is None:
        found = _without_small_groups(_joined_by_term(vectors[:, np.flatnonzero(is_specific)].sign(), found))
    groups[usable] = np.where(found == NO_GROUP, NO_GROUP, np.searchsorted(np.unique(found[found >= 0]), found))
    return groups


def group_sums(matrix: "csr_array[np.float64]", groups: Integers) -> "csr_array[np.float64]":
    """A row for each group: the sum of its pages' rows."""
    rows = np.flatnonzero(groups != NO_GROUP)
    shape = (int(groups.max(initial=NO_GROUP)) + 1, len(groups))
    return csr_array(csr_array((np.ones(len(rows)), (groups[rows], rows)), shape) @ matrix)


def _first_groups(vectors: "csr_array[np.float64]", shared: "csr_array[np.float64]", count: int | None) -> Integers:
    likeness = (shared @ shared.T).toarray()
    np.fill_diagonal(likeness, 0)
    strong = likeness * ((vectors @ vectors.T).toarray() >= _ALIKE)
    if count:
        return _spectral_groups(strong, count)
    # Louvain's method joins small subjects that have little in common, so each community is searched again.
    found = []
    for members in _communities(strong):
        within = np.ix_(members, members)
        found += [members[part] for part in _joined(_communities(strong[within]), likeness[within])]
    groups = np.full(len(likeness), NO_GROUP)
    for number, members in enumerate(sorted(found, key=len, reverse=True)[:MOST_GROUPS]):
        groups[members] = number
    return groups


def _neighbour_graph(likeness: Floats) -> "csr_array[np.float64]":
    """Links each page to those most like it."""
    neighbours = min(math.ceil(_NEIGHBOURS * math.sqrt(len(likeness))), _MOST_NEIGHBOURS)
    rows = np.repeat(np.arange(len(likeness)), neighbours)
    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :neighbours].ravel()
    edges = csr_array((likeness[rows, nearest], (rows, nearest)), likeness.shape)
    return csr_array(edges + edges.T)


def _communities(likeness: Floats) -> list[Integers]:
    graph = networkx.from_scipy_sparse_array(_neighbour_graph(likeness))
    return [np.array(sorted(members)) for members in networkx.community.louvain_communities(graph, seed=0)]


def _spectral_groups(likeness: Floats, count: int) -> Integers:
    """Louvain's method cannot be told how many groups to find. Spectral clustering can."""
    from scipy.cluster.hierarchy import cut_tree, ward  # slow to import, and only the command needs it
    from scipy.spatial.distance import pdist

    if count >= len(likeness):
        return np.arange(len(likeness))
    graph = _neighbour_graph(likeness).toarray()
    degrees = graph.sum(axis=1)
    scale = 1 / np.sqrt(degrees + degrees.mean() + 1e-9)  # the mean keeps an isolated pair from counting as a group
    places = np.linalg.eigh(graph * np.outer(scale, scale))[1][:, -count:]
    places /= np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-9)
    return np.asarray(cut_tree(ward(pdist(places)), [count]).ravel(), np.intp)


def _joined(groups: list[Integers], likeness: Floats) -> list[Integers]:
    """Joins the two most alike groups, for as long as they are of one subject.

    Two groups are as alike as their pages are to each other's, relative to how alike they are among themselves.
    """
    groups = list(groups)
    members = np.zeros((len(groups), len(likeness)))
    for number, rows in enumerate(groups):
        members[number, rows] = 1
    sums = members @ likeness @ members.T
    while len(groups) > 1:
        sizes = np.array([len(rows) for rows in groups])
        own = np.where(sums.diagonal() > 0, sums.diagonal() / np.maximum(sizes * (sizes - 1), 1), 1)
        alike = sums / np.outer(sizes, sizes) / np.sqrt(np.outer(own, own))
        np.fill_diagonal(alike, -np.inf)
        kept, joined = sorted(divmod(int(alike.argmax()), len(groups)))
        if alike[kept, joined] < _ONE_SUBJECT:
            break
        groups[kept] = np.append(groups[kept], groups.pop(joined))
        sums[kept] += sums[joined]
        sums[:, kept] += sums[:, joined]
        sums = np.delete(np.delete(sums, joined, 0), joined, 1)
    return groups


def _nearest_groups(vectors: "csr_array[np.float64]", shared: "csr_array[np.float64]", groups: Integers) -> Integers:
    """A page that is like no other page of any group keeps to itself."""
    if groups.max() == NO_GROUP:
        return groups
    nearest = np.empty_like(groups)
    batches = zip(range(0, len(groups), _BATCH), _cosines(vectors, groups), _cosines(shared, groups), strict=True)
    for start, by_all_terms, by_shared_terms in batches:
        is_alike = by_all_terms >= _ALIKE
        best = (by_shared_terms * is_alike).argmax(axis=1)
        nearest[start : start + _BATCH] = np.where(is_alike.any(axis=1), best, NO_GROUP)
    is_alone = (groups != NO_GROUP) & (np.bincount(groups + 1)[groups + 1] == 1)
    return np.where(is_alone & (nearest == NO_GROUP), groups, nearest)


def _cosines(vectors: "csr_array[np.float64]", groups: Integers) -> Iterator[Floats]:
    """Of each batch of pages with the groups. A page is first taken out of its own, or would always seem to belong."""
    sums = group_sums(vectors, groups)
    by_term = csr_array(sums.T)
    group_squares: Floats = sums.power(2).sum(axis=1)
    page_squares: Floats = vectors.power(2).sum(axis=1)
    for start in range(0, len(groups), _BATCH):
        batch = slice(start, start + _BATCH)
        products: Floats = (vectors[batch] @ by_term).toarray()
        squares: Floats = np.tile(group_squares, (len(products), 1))
        rows = np.flatnonzero(groups[batch] != NO_GROUP)
        own, length = (rows, groups[batch][rows]), page_squares[batch][rows]
        squares[own] += length - 2 * products[own]
        products[own] -= length
        yield np.asarray(products / np.sqrt(np.maximum(squares, 1e-6)), np.float64)


def _joined_by_term(holds: "csr_array[np.float64]", groups: Integers) -> Integers:
    """Groups with a term on nearly all their pages, and on few others, are parts of one subject.

    Not if most of all pages have it: someone who reads only about Python wants to see its parts.
    """
    sizes = np.bincount(groups + 1)[1:]
    held = group_sums(holds, groups).tocoo()
    everywhere = np.bincount(holds.indices, minlength=holds.shape[1])
    is_own = held.data >= np.maximum(2, _NEARLY_ALL * sizes[held.row])
    in_these = np.bincount(held.col, held.data * is_own, len(everywhere))
    is_own &= ((in_these >= _MOST * everywhere) & (everywhere <= _MOST * len(groups)))[held.col]
    own = csr_array((np.ones(is_own.sum()), (held.row[is_own], held.col[is_own])), held.shape)
    return np.append(connected_components(own @ own.T)[1], NO_GROUP)[groups]


def _without_small_groups(groups: Integers) -> Integers:
    fewest = 1 + sum(len(groups) >= pages for pages in _GROWTH)
    return np.where(np.bincount(groups + 1)[groups + 1] >= fewest, groups, NO_GROUP)
