"""An index of chunks in SQLite, with their words and embeddings. As a program, it searches one."""

import argparse
import sqlite3
import zlib
from array import array
from pathlib import Path

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS chunks (
  id INTEGER PRIMARY KEY, chunk_id TEXT UNIQUE, page_id TEXT, url TEXT, embedding BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS chunk_texts USING fts5 (text);  -- Its rowid is chunks.id.
CREATE TABLE IF NOT EXISTS hidden_pages (page_id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS chunk_offsets (partition INTEGER PRIMARY KEY, next INTEGER);
"""


def embed(text: str) -> bytes:
    """Stands in for the call to your embedding model, which is the costly step."""
    vector = array("f", [0] * 64)
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector.tobytes()


class TextIndex:
    """Edits last only once `commit` has said up to which offsets they reach."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(SCHEMA)

    def offsets(self) -> dict[int, int]:
        """By partition. Empty for a new index."""
        return dict(self._db.execute("SELECT partition, next FROM chunk_offsets"))

    def commit(self, offsets: dict[int, int]) -> None:
        self._db.executemany("REPLACE INTO chunk_offsets VALUES (?, ?)", offsets.items())
        self._db.commit()

    def holds(self, chunk_id: str) -> bool:
        query = "SELECT 1 FROM chunks WHERE chunk_id = ?"
        return self._db.execute(query, (chunk_id,)).fetchone() is not None

    def add(self, chunk_id: str, page_id: str, url: str, text: str) -> None:
        row = self._db.execute(
            "INSERT INTO chunks (chunk_id, page_id, url, embedding) VALUES (?, ?, ?, ?)",
            (chunk_id, page_id, url, embed(text)),
        ).lastrowid
        self._db.execute("INSERT INTO chunk_texts (rowid, text) VALUES (?, ?)", (row, text))

    def remove(self, chunk_id: str) -> None:
        self._db.execute(
            "DELETE FROM chunk_texts WHERE rowid = (SELECT id FROM chunks WHERE chunk_id = ?)",
            (chunk_id,),
        )
        self._db.execute("DELETE FROM chunks WHERE chunk_id = ?", (chunk_id,))

    def set_hidden(self, page_id: str, hidden: bool) -> None:
        if hidden:
            self._db.execute("REPLACE INTO hidden_pages VALUES (?)", (page_id,))
        else:
            self._db.execute("DELETE FROM hidden_pages WHERE page_id = ?", (page_id,))

    def search(self, words: list[str]) -> list[tuple[str, str]]:
        """The URL and an excerpt of the best chunks that have all the words."""
        quoted = " ".join('"' + word.replace('"', '""') + '"' for word in words)
        query = """SELECT url, snippet(chunk_texts, 0, '[', ']', '…', 12)
            FROM chunk_texts JOIN chunks ON chunks.id = chunk_texts.rowid
            WHERE chunk_texts MATCH ? AND page_id NOT IN hidden_pages ORDER BY rank LIMIT 20"""
        return self._db.execute(query, (quoted,)).fetchall()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("words", nargs="+")
    flags = parser.parse_args()
    if not flags.index.is_file():
        parser.error(f"there is no index {flags.index}; sync_index.py makes one")
    for url, excerpt in TextIndex(flags.index).search(flags.words):
        # Text from the web must not steer the terminal.
        print(url, "".join(each if each.isprintable() else " " for each in excerpt), sep="\t")


if __name__ == "__main__":
    main()
