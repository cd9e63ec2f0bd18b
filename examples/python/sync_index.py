"""Keeps a full-text index of one project in step with the topic of page changes.

Each change and its offset are stored in one transaction, so it may be killed at any moment.
"""

import argparse
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import grpc
from confluent_kafka import OFFSET_BEGINNING, KafkaError, KafkaException, TopicPartition
from parallax.v1 import page_pb2
from parallax.v1.audit_service_pb2 import BODY_KIND_TEXT, GetBodyRequest
from parallax.v1.crawl_service_pb2 import ListPagesRequest

import topics
from api import Api, add_flags, describe, retry
from text_index import TextIndex


def text_of(api: Api, version_id: str, published_at: float) -> bytes:
    """The version's main text. It is empty if the server no longer has it."""
    request = GetBodyRequest(project_id=api.project, version_id=version_id, kind=BODY_KIND_TEXT)

    def download() -> bytes:
        return b"".join(piece.data for piece in api.audits.GetBody(request, metadata=api.metadata))

    while True:
        try:
            return retry(download)
        except grpc.RpcError as error:
            if error.code() not in (grpc.StatusCode.NOT_FOUND, grpc.StatusCode.DATA_LOSS):
                raise
            # A change can be read a moment before its version can. An older version was pruned,
            # and the change that replaced it is still to come.
            if time.time() - published_at > 5:
                print(describe(error), file=sys.stderr)
                return b""
            time.sleep(0.5)


def load_current_pages(api: Api, index: TextIndex) -> None:
    """The topic goes back only 7 days, so a new index starts from the API."""
    request = ListPagesRequest(project_id=api.project)
    for batch in api.crawls.ListPages(request, metadata=api.metadata):
        for page in batch.pages:
            if page.current_version_id and not page.redirects_to:
                text = text_of(api, page.current_version_id, page.last_changed.seconds)
                index.put(page.page_id, page.url, text)
                blocked = page.last_error.startswith("blocked-by-robots")
                # A held change counts as an error, but never makes a page unavailable.
                failing = page.error_count >= 3 and not page.last_error.startswith("held")
                index.set_hidden(page.page_id, blocked or failing)


def apply(api: Api, index: TextIndex, change: page_pb2.PageChange, published_at: float) -> None:
    match change.type:
        case (
            page_pb2.CHANGE_TYPE_ADDED
            | page_pb2.CHANGE_TYPE_MODIFIED
            | page_pb2.CHANGE_TYPE_RESTORED
        ):
            if not index.holds(change.page_id, change.text_hash):
                text = text_of(api, change.version_id, published_at)
                index.put(change.page_id, change.url, text)
            index.set_hidden(change.page_id, False)
        case page_pb2.CHANGE_TYPE_DELETED | page_pb2.CHANGE_TYPE_MOVED:
            # The target of a move has a Page and changes of its own.
            index.remove(change.page_id)
        case page_pb2.CHANGE_TYPE_UNAVAILABLE:
            index.set_hidden(change.page_id, True)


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
                apply(api, index, change, message.timestamp()[1] / 1000)
                kind = page_pb2.ChangeType.Name(change.type).removeprefix("CHANGE_TYPE_")
                print(kind.lower(), change.url, flush=True)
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
