"""Prints trafilatura's CPU seconds for the main text of the HTML files that it is given."""

import sys
import time
from pathlib import Path

import trafilatura


def main() -> None:
    pages = [Path(name).read_text(encoding="utf-8", errors="replace") for name in sys.argv[1:]]
    # The first call loads its word lists.
    trafilatura.extract(pages[0])
    start = time.process_time()
    for page in pages:
        trafilatura.extract(page)
    print(time.process_time() - start)


if __name__ == "__main__":
    main()
