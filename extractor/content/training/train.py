#!/usr/bin/env python3
"""Trains the lexicons and the forest that choose a page's main text, and writes them as C++ data.

It prints how well they do on hosts that they have not seen. Needs the packages lightgbm, numpy and
scipy. docs/content.md has the command and the data's credit.
"""

import argparse
import json
import lzma
import re
import subprocess
import tempfile
import textwrap
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import scipy

# These three are the same in forest.cc, and the next in lexicon.cc.
DEPTH = 6
NODES_PER_TREE = 64
LEAF_UNIT = 128
WEIGHT_UNIT = 32

TREES = 96
LEARNING_RATE = 0.15
FOLDS = 5
# A term that fewer hosts use would tell a site or a subject, and no purpose.
LEAST_HOSTS_OF_WORD = 40
LEAST_HOSTS_OF_NAME = 8
SHINGLE = 4
CREDIT = "// Written by train.py, from WCXB by Murrough Foley (CC-BY-4.0): see docs/content.md.\n"
OWN_URL = re.compile(
    r"""<(?:link|meta)\b(?=[^>]*(?:canonical|og:url))[^>]*?https?://(?:www\.)?([^/"'\s>]+)"""
)


@dataclass
class Page:
    kind: str
    truth: list[str]
    # Pages of one host share it, so that no site is both trained on and tested on.
    lot: int
    is_news: bool

    @property
    def fold(self) -> int:
        return self.lot % FOLDS


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def lot_of(html: str) -> int:
    """A hash of the page's host: the one that it names as its own, or else links to most."""
    hosts = OWN_URL.findall(html) or re.findall(
        r"""href=["']?https?://(?:www\.)?([^/"'\s>]+)""", html
    )
    return zlib.crc32(
        (Counter(hosts).most_common(1)[0][0] if hosts else html).encode(errors="replace")
    )


def unpack(data: Path, documents: Path) -> list[Page]:
    pages: list[Page] = []
    with lzma.open(data) as lines, documents.open("wb") as out:
        for record in map(json.loads, lines):
            kind, html = record["type"], record["html"]
            is_news = kind == "article" and 'NewsArticle"' in html
            page = Page(kind, record["text"].splitlines(), lot_of(html), is_news)
            # Some pages are read without the English words, as those of other languages will be.
            lexicons = page.fold + FOLDS * (len(pages) % 8 == 0)
            encoded = html.encode(errors="replace")
            out.write(b"%d %d\n%s" % (len(encoded), lexicons, encoded))
            pages.append(page)
    return pages


@dataclass
class Tool:
    """Runs dump_features on the file "documents" of a folder."""

    path: Path
    folder: Path

    def run(self, what: str, *files: str) -> Iterator[str]:
        command = [str(self.path.resolve()), what, "documents", *files]
        output = subprocess.check_output(command, cwd=self.folder)
        return iter(output.decode(errors="replace").split("\n")[:-1])

    def features(self) -> Any:
        pages = self.run("features", "lexicons")
        rows = [bytes.fromhex(row) for page in pages for row in page.split()]
        return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)

    def save(self, scores: Any) -> str:
        (self.folder / "scores").write_text(" ".join(f"{score:.4f}" for score in scores))
        return "scores"


class TermRows:
    """Lists of terms as the rows of a matrix, scaled as `Lexicon::Weigh` does."""

    def __init__(self, lists: list[str]) -> None:
        sizes = np.array([terms.count(" ") + 1 if terms else 0 for terms in lists])
        self.terms, columns = np.unique(
            np.fromstring(" ".join(lists), np.uint64, sep=" "), return_inverse=True
        )
        values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
        self.matrix = scipy.sparse.csr_array((values, columns, np.append(0, sizes.cumsum())))


def read_blocks(tool: Tool) -> tuple[list[list[str]], TermRows, TermRows]:
    """The texts of each page's blocks; and for all blocks, their words and surrounding names."""
    texts, words, around = [], [], []
    names: list[str] = []
    for line in tool.run("terms"):
        count, *parts = line.split("\t")
        boxes, blocks = parts[: 3 * int(count)], parts[3 * int(count) :]
        paths: list[list[int]] = []
        for parent, *both in zip(boxes[::3], boxes[1::3], boxes[2::3], strict=True):
            own = [terms for terms in both if terms]
            outer = paths[int(parent)] if paths else []
            paths.append([*outer, *range(len(names), len(names) + len(own))])
            names += own
        for box, classes in zip(blocks[::4], blocks[1::4], strict=True):
            around.append([*paths[int(box)], len(names)])
            names.append(classes)
        words += blocks[2::4]
        texts.append(blocks[3::4])
    columns, ends = np.concatenate(around), np.cumsum([0, *map(len, around)])
    name_rows = TermRows(names)
    name_rows.matrix = (
        scipy.sparse.csr_array((np.ones(len(columns)), columns, ends)) @ name_rows.matrix
    )
    return texts, TermRows(words), name_rows


def shingles(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[i:] for i in range(SHINGLE)), strict=False))


def label(blocks: list[list[str]], truth: list[str]) -> list[float]:
    """For each block's words, the share that stands in the true text."""
    lines = [words_of(line) for line in truth]
    whole = [word for line in lines for word in line]
    wanted, wanted_lines = set(shingles(whole)), set(map(tuple, lines))
    words = [word for block in blocks for word in block]
    covered = [False] * len(words)
    for at, shingle in enumerate(shingles(words)):
        if shingle in wanted:
            covered[at : at + SHINGLE] = [True] * SHINGLE
    shares, surroundings, copies, at = [], [], defaultdict(list), 0
    for index, block in enumerate(blocks):
        end = at + len(block)
        shares.append(
            1.0 if tuple(block) in wanted_lines else sum(covered[at:end]) / max(len(block), 1)
        )
        surroundings.append(sum(covered[max(at - 30, 0) : end + 30]))
        if block and shares[-1]:
            copies[" ".join(block)].append(index)
        at = end
    # Of a repeated block, only as many count as the truth has: those amid the most true text.
    joined = f" {'  '.join(whole)} "
    for text, indices in copies.items():
        if len(indices) > 1:
            count = max(joined.count(f" {text.replace(' ', '  ')} "), 1)
            for index in sorted(indices, key=lambda i: -surroundings[i])[count:]:
                shares[index] = 0.0
    return shares


@dataclass
class Examples:
    labels: Any
    # What a wrong answer for the block costs its page.
    weights: Any
    lots: Any

    def sample(self, chosen: Any) -> tuple[Any, Any]:
        """Most blocks weigh very little, and a sample of those stands for them all."""
        floor = np.quantile(self.weights, 0.85)
        drawn = np.random.default_rng(0).random(len(chosen)) * floor < self.weights
        rows = np.flatnonzero(chosen & drawn)
        weights = np.maximum(self.weights[rows], floor)
        return rows, weights / weights.mean()

    def fit_lexicon(self, terms: TermRows, chosen: Any, least_hosts: int, penalty: float) -> str:
        """Logistic regression, with the result as `Lexicon` reads it."""
        rows, weights = self.sample(chosen)
        matrix, labels = terms.matrix[rows], self.labels[rows]
        used_in, used = matrix.nonzero()
        by_host = np.unique(used.astype(np.int64) << 32 | self.lots[rows][used_in])
        common = np.flatnonzero(np.bincount(by_host >> 32) >= least_hosts)
        matrix = matrix[:, common]

        def loss(slopes: Any) -> tuple[float, Any]:
            odds = matrix @ slopes
            misses = weights * (scipy.special.expit(odds) - labels)
            total = weights @ (np.logaddexp(0, odds) - labels * odds)
            return total + penalty / 2 * slopes @ slopes, matrix.T @ misses + penalty * slopes

        best = scipy.optimize.minimize(
            loss, np.zeros(len(common)), jac=True, method="L-BFGS-B", options={"maxiter": 30}
        )
        words = (int(term).to_bytes(8, "little").rstrip(b"\0") for term in terms.terms[common])
        entries = sorted(zip(words, np.rint(best.x * WEIGHT_UNIT).astype(int), strict=True))
        return " ".join(
            f"{word.decode()} {weight}" for word, weight in entries if word.isalnum() and weight
        )

    def fit_forest(self, features: Any, chosen: Any) -> Any:
        rows, weights = self.sample(chosen)
        options = {
            "objective": "cross_entropy",
            "boost_from_average": False,
            "learning_rate": LEARNING_RATE,
            "max_depth": DEPTH,
            "num_leaves": NODES_PER_TREE // 2,
            "min_data_in_leaf": 300,
            "lambda_l2": 100,
            "feature_fraction": 0.3,
            "max_bin": 63,
            "use_missing": False,
            "force_col_wise": True,
            "deterministic": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        data = lightgbm.Dataset(
            features[rows].astype(np.float32), self.labels[rows], weight=weights
        )
        return lightgbm.train(options, data, TREES)

    def score_unseen(self, features: Any, chosen: Any) -> Any:
        """Scores each fold's blocks by a forest that has learnt from the other folds."""
        scores = np.zeros(len(features))
        for fold in range(FOLDS):
            inside = self.lots % FOLDS == fold
            forest = self.fit_forest(features, chosen & ~inside)
            scores[inside] = forest.predict(features[inside].astype(np.float32), num_threads=1)
        return scores


def examples_of(pages: list[Page], texts: list[list[str]]) -> Examples:
    labels, weights, lots = [], [], []
    pages_of_lot = Counter(page.lot for page in pages)
    for page, page_texts in zip(pages, texts, strict=True):
        blocks = [words_of(text) for text in page_texts]
        shares = np.array(label(blocks, page.truth))
        sizes = np.array([len(block) for block in blocks])
        true_words = len(words_of(" ".join(page.truth)))
        costs = np.minimum((sizes + 1) / (true_words + 100), 0.1)
        # A page's F1 cannot fall below 0, however much furniture it has.
        is_furniture = shares <= 0.5
        costs[is_furniture] /= max(costs[is_furniture].sum() / 1.5, 1)
        # A page teaches little if its true text is mostly not in its HTML, or its site has many.
        found = min(shares @ sizes / (true_words + 1), 1)
        labels += list(shares)
        weights += list(costs * found / pages_of_lot[page.lot] ** 0.5)
        lots += [page.lot] * len(blocks)
    return Examples(np.array(labels), np.array(weights), np.array(lots))


def encode(tree: dict[str, Any]) -> list[int]:
    """The nodes of a tree in the layout of forest.cc."""
    nodes, encoded = [tree], []
    for index, node in enumerate(nodes):
        if "leaf_value" in node:
            value = max(-128, min(127, round(node["leaf_value"] * LEAF_UNIT)))
            encoded.append((value & 0xFF) << 24 | index << 16 | 0xFF << 8)
        else:
            encoded.append(len(nodes) << 16 | int(node["threshold"]) << 8 | node["split_feature"])
            nodes += [node["left_child"], node["right_child"]]
    return encoded


def forest_source(forest: Any) -> str:
    trees = [encode(tree["tree_structure"]) for tree in forest.dump_model()["tree_info"]]
    rows = "".join("{" + ",".join(map(hex, tree)) + "},\n" for tree in trees)
    return f"constexpr Tree kForest[] = {{\n{rows}}};\n"


def lexicon_source(name: str, entries: str) -> str:
    lines = "".join(f'\n    "{line} "' for line in textwrap.wrap(entries, 92))
    return f"constexpr char {name}[] ={lines};\n"


def f1(want: Counter[Any], got: Counter[Any]) -> float:
    return 2 * (want & got).total() / max(want.total() + got.total(), 1)


def report(pages: list[Page], texts: Iterator[str]) -> None:
    """Prints the mean F1 of the words, over all folds and over the first."""
    by_kind = defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        want, got = words_of(" ".join(page.truth)), words_of(text)
        score = f1(Counter(want), Counter(got))
        for kind in (page.kind, "all"):
            by_kind[kind].append((page.fold, score))
        if page.is_news:
            score = f1(Counter(shingles(want)), Counter(shingles(got)))
            by_kind["news, by shingles"].append((page.fold, score))
    print(f"{'':18}{'all folds':>12}{'first fold':>14}")
    for kind, scores in sorted(by_kind.items()):
        every, first = [score for _, score in scores], [score for at, score in scores if at == 0]
        print(f"{kind:18}{len(every):6} {np.mean(every):.3f}{len(first):8} {np.mean(first):.3f}")


def train(pages: list[Page], tool: Tool, out: Path | None) -> None:
    """The forest learns from what the lexicons say of hosts that they have not seen."""
    texts, words, names = read_blocks(tool)
    examples = examples_of(pages, texts)
    folds = examples.lots % FOLDS
    training = (folds != 0) | (out is not None)

    def fit_lexicons(chosen: Any) -> tuple[str, str]:
        return (
            examples.fit_lexicon(words, chosen, LEAST_HOSTS_OF_WORD, 10),
            examples.fit_lexicon(names, chosen, LEAST_HOSTS_OF_NAME, 100),
        )

    lexicons = [fit_lexicons(training & (folds != fold)) for fold in range(FOLDS)]
    lexicons += [("", of_names) for _, of_names in lexicons]
    (tool.folder / "lexicons").write_text("".join(f"{a}\n{b}\n" for a, b in lexicons))
    features = tool.features()
    scores = examples.score_unseen(features, training)
    report(pages, tool.run("texts", tool.save(scores)))
    if out is None:
        return
    of_words, of_names = fit_lexicons(training)
    (out / "lexicon_data.inc").write_text(
        CREDIT + lexicon_source("kWords", of_words) + lexicon_source("kNames", of_names)
    )
    forest = examples.fit_forest(features, training)
    (out / "forest_data.inc").write_text(CREDIT + forest_source(forest))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="xz-packed JSON Lines with each page's type, html and text"
    )
    parser.add_argument(
        "--tool", type=Path, default=Path("bazel-bin/extractor/content/training/dump_features")
    )
    parser.add_argument("--out", type=Path, default=Path("extractor/content/selection"))
    parser.add_argument(
        "--hold-out", action="store_true", help="learn nothing from the first fold; write nothing"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pages = unpack(args.data, Path(folder, "documents"))
        train(pages, Tool(args.tool, Path(folder)), None if args.hold_out else args.out)


if __name__ == "__main__":
    main()
