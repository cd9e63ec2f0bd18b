"""Keeps an index of one project's chunks in step with the topic of page changes.

It embeds only the chunks that are new.
Each change and its offset are stored in one transaction, so it may be killed at any moment.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import grpc
from confluent_kafka import OFFSET_BEGINNING, KafkaError, KafkaException, TopicPartition
from parallax.v1 import page_pb2
from parallax.v1.crawl_service_pb2 import ListChunksRequest, ListPagesRequest

import topics
from api import Api, add_flags, describe, retry
from text_index import TextIndex


def chunks_of(api: Api, page_id: str = "") -> Iterator[page_pb2.Chunk]:
    """The current chunks of one page, or of all."""
    request = ListChunksRequest(project_id=api.project, page_id=page_id)
    for batch in api.crawls.ListChunks(request, metadata=api.metadata):
        yield from batch.chunks
        if batch.unreadable_pages:
            print(f"the content of {batch.unreadable_pages} pages is lost", file=sys.stderr)


def add(index: TextIndex, chunk: page_pb2.Chunk) -> None:
    text = "\n".join([*chunk.headings, chunk.text])
    index.add(chunk.chunk_id, chunk.page_id, chunk.url, text)


def load_current_pages(api: Api, index: TextIndex) -> None:
    """The topic goes back only 7 days, so a new index starts from the API."""
    for chunk in chunks_of(api):
        if not index.holds(chunk.chunk_id):
            add(index, chunk)
    request = ListPagesRequest(project_id=api.project)
    for batch in api.crawls.ListPages(request, metadata=api.metadata):
        for page in batch.pages:
            blocked = page.last_error.startswith("blocked-by-robots")
            # A held change counts as an error, but never makes a page unavailable.
            failing = page.error_count >= 3 and not page.last_error.startswith("held")
            index.set_hidden(page.page_id, blocked or failing)


def find_chunks(api: Api, page_id: str, ids: set[str], published_at: float) -> list[page_pb2.Chunk]:
    """Those of the chunks that the page still has. Later changes remove the others."""
    while True:
        try:
            found = retry(lambda: [c for c in chunks_of(api, page_id) if c.chunk_id in ids])
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.NOT_FOUND:
                raise
            found = []
        # A change can be read a moment before its chunks can.
        if len(found) == len(ids) or time.time() - published_at > 5:
            return found
        time.sleep(0.5)


def apply(api: Api, index: TextIndex, change: page_pb2.PageChange, published_at: float) -> int:
    """Returns how many chunks it embedded."""
    # A page that is reread stays as available as it was.
    if change.type != page_pb2.CHANGE_TYPE_REREAD:
        index.set_hidden(change.page_id, change.type == page_pb2.CHANGE_TYPE_UNAVAILABLE)
    for chunk_id in change.chunks_removed:
        index.remove(chunk_id)
    missing = {chunk_id for chunk_id in change.chunks_added if not index.holds(chunk_id)}
    chunks = find_chunks(api, change.page_id, missing, published_at) if missing else []
    for chunk in chunks:
        add(index, chunk)
    return len(chunks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="an SQLite file, made if it is missing")
    add_flags(parser)
    topics.add_flags(parser)
    flags = parser.parse_args()

    api = Api(flags)
    index = TextIndex(flags.index)
    topic = flags.topic_prefix + "page-changes"
    # The client wants a group's name, but the index holds the offsets.
    settings = {"group.id": "index", "enable.auto.commit": "false", "auto.offset.reset": "error"}
    with closing(topics.make_consumer(flags, settings)) as consumer:
        partitions = topics.partitions_of(consumer, topic)
        if not index.offsets():
            retry(lambda: load_current_pages(api, index))
            # Pages may have changed meanwhile. Replaying the whole topic ends at the present.
            index.commit(dict.fromkeys(partitions, OFFSET_BEGINNING))
        consumer.assign([TopicPartition(topic, *place) for place in index.offsets().items()])

        for message in topics.messages(consumer, flags.once):
            if topics.is_record_of(message, api.project):
                change = page_pb2.PageChange.FromString(message.value() or b"")
                # Not `occurred_at`: a change may have waited for the end of its site's crawl.
                embedded = apply(api, index, change, message.timestamp()[1] / 1000)
                kind = page_pb2.ChangeType.Name(change.type).removeprefix("CHANGE_TYPE_")
                print(kind.lower(), change.url, f"({embedded} embedded)", flush=True)
            index.commit(topics.offset_after(message))


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except grpc.RpcError as error:
        sys.exit(describe(error))
    except KafkaException as error:
        if error.args[0].code() == KafkaError._AUTO_OFFSET_RESET:
            sys.exit("the topic no longer holds the next change: delete the index and run again")
        sys.exit(error.args[0].str())
    except OSError as error:
        sys.exit(str(error))
