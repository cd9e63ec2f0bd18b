"""Stands before a broker, and makes it refuse records as one does that is about to lead."""

import socket
import socketserver
import threading
import time
from contextlib import suppress

PRODUCE = b"\0\0"


class Connection(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.broker) as broker:
            threading.Thread(target=self.answer, args=[broker], daemon=True).start()
            topics = set(self.server.topics)
            while size := self.rfile.read(4):
                request = self.rfile.read(int.from_bytes(size))
                topic = next((topic for topic in topics if topic in request), None)
                if topic and request.startswith(PRODUCE):
                    topics.remove(topic)
                    self.server.refusals += 1
                    request = request.replace(topic, topic.upper(), 1)
                    time.sleep(0.5)  # For the producer to send more, if it will.
                broker.sendall(size + request)
            broker.shutdown(socket.SHUT_RDWR)

    def answer(self, broker):
        with suppress(OSError):
            while data := broker.recv(65536):
                self.connection.sendall(data)
            self.connection.shutdown(socket.SHUT_RDWR)


class KafkaRelay(socketserver.ThreadingTCPServer):
    """Misspells each of `topics` in the first batch for it on each connection."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Connection)
        self.topics = []
        self.refusals = 0
        self.broker_properties = (
            f"advertised.listeners=CLIENTS://127.0.0.1:{self.server_address[1]}"
        )

    def start(self, broker):
        host, port = broker.address.split(":")
        self.broker = (host, int(port))
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
