#!/usr/bin/env python3
"""Trains the two forests that choose a page's main text, and writes them as C++ data.

Needs the packages lightgbm and numpy. docs/content.md has the command and the data's credit.
"""

import argparse
import json
import lzma
import re
import subprocess
import tempfile
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

# These three are the same in forest.cc.
DEPTH = 6
NODES_PER_TREE = 64
LEAF_UNIT = 128

FIRST_TREES = 64
SECOND_TREES = 192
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

    @property
    def is_held_out(self) -> bool:
        return self.lot % 5 == 0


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
    pages = []
    with lzma.open(data) as lines, documents.open("wb") as out:
        for record in map(json.loads, lines):
            html = record["html"].encode(errors="replace")
            out.write(b"%d\n%s" % (len(html), html))
            pages.append(Page(record["type"], record["text"].splitlines(), lot_of(record["html"])))
    return pages


def dump(*command: Path) -> tuple[Any, list[list[str]]]:
    """The features of all blocks, and the texts of each page's blocks."""
    lines = iter(subprocess.check_output(command).decode().split("\n")[:-1])
    pages = [[next(lines).split("\t", 1) for _ in range(int(count))] for count in lines]
    rows = [bytes.fromhex(row) for page in pages for row, _ in page]
    features = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    return features, [[text for _, text in page] for page in pages]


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

    def fit(self, features: Any, chosen: Any, trees: int, rate: float) -> Any:
        # Most blocks weigh very little, and a sample of those stands for them all.
        floor = np.quantile(self.weights, 0.85)
        chosen = chosen & (np.random.default_rng(0).random(len(chosen)) * floor < self.weights)
        weights = np.maximum(self.weights[chosen], floor)
        options = {
            "objective": "cross_entropy",
            "boost_from_average": False,
            "learning_rate": rate,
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
        rows = features[chosen].astype(np.float32)
        return lightgbm.train(
            options,
            lightgbm.Dataset(rows, self.labels[chosen], weight=weights / weights.mean()),
            trees,
        )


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


def as_source(name: str, forest: Any) -> str:
    trees = [encode(tree["tree_structure"]) for tree in forest.dump_model()["tree_info"]]
    rows = "".join("{" + ",".join(map(hex, tree)) + "},\n" for tree in trees)
    return f"constexpr Tree {name}[] = {{\n{rows}}};\n"


def report(pages: list[Page], texts: list[list[str]], scores: Any) -> None:
    """Prints the word F1 of the forests alone, without the firm rules, on the held-out pages."""
    by_kind, remaining = defaultdict(list), iter(scores)
    for page, page_texts in zip(pages, texts, strict=True):
        kept = [text for text in page_texts if next(remaining) > 0.45]
        if page.is_held_out:
            want, got = (Counter(words_of(" ".join(lines))) for lines in (page.truth, kept))
            for kind in (page.kind, "all"):
                by_kind[kind].append(2 * (want & got).total() / max(want.total() + got.total(), 1))
    for kind, values in sorted(by_kind.items()):
        print(f"{kind:14} {len(values):4} pages  {np.mean(values):.3f}")


def train(pages: list[Page], tool: Path, documents: Path, use_all: bool) -> str:
    features, texts = dump(tool, documents)
    examples = examples_of(pages, texts)
    training = (examples.lots % 5 != 0) | use_all
    first = examples.fit(features, training, FIRST_TREES, 0.2)
    # The second stage learns from scores like those of unseen sites.
    scores = np.zeros(len(features))
    for fold in range(3):
        inside = examples.lots % 3 == fold
        scores[inside] = examples.fit(features, training & ~inside, FIRST_TREES, 0.2).predict(
            features[inside]
        )
    if not use_all:
        scores[~training] = first.predict(features[~training])
    np.savetxt(documents.with_name("scores"), scores, "%.4f")
    features, _ = dump(tool, documents, documents.with_name("scores"))
    second = examples.fit(features, training, SECOND_TREES, 0.08)
    if not use_all:
        scores[~training] = second.predict(features[~training])
        report(pages, texts, scores)
    return as_source("kFirstStage", first) + as_source("kSecondStage", second)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="xz-packed JSON Lines with each page's type, html and text"
    )
    parser.add_argument(
        "--tool", type=Path, default=Path("bazel-bin/extractor/content/training/dump_features")
    )
    parser.add_argument(
        "--out", type=Path, default=Path("extractor/content/selection/forest_data.inc")
    )
    parser.add_argument("--all", action="store_true", help="train on the held-out fifth too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        documents = Path(folder, "documents")
        source = train(unpack(args.data, documents), args.tool, documents, args.all)
    args.out.write_text(CREDIT + source)


if __name__ == "__main__":
    main()
