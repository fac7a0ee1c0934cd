"""A worker's side of the message protocol, written from docs/protocol.md."""

import ctypes
import ctypes.util
import json
import os
import socket
import struct

from harness import PATIENCE_S

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
SODIUM.sodium_init()
HEADER = b"jitfarm\x01"
FROM_WORKER, FROM_COORDINATOR = b"\x01\x00", b"\x01\x01"
NONCE_BYTES, TAG_BYTES = 24, 16
# nanomsg over TCP: a greeting that names the REQ protocol, then lengths and request ids.
GREETING = b"\x00SP\x00\x00\x30\x00\x00"


def size(data):
    return ctypes.c_ulonglong(len(data))


class Seals:
    def __init__(self, key):
        self.secret = ctypes.create_string_buffer(32)
        SODIUM.crypto_kdf_derive_from_key(
            self.secret, ctypes.c_size_t(32), ctypes.c_uint64(0), b"jf-seals", key
        )

    def seal(self, body):
        plain, nonce = json.dumps(body).encode(), os.urandom(NONCE_BYTES)
        sealed = ctypes.create_string_buffer(len(plain) + TAG_BYTES)
        SODIUM.crypto_aead_xchacha20poly1305_ietf_encrypt(
            sealed, None, plain, size(plain), FROM_WORKER, size(FROM_WORKER), None, nonce,
            self.secret,
        )
        return HEADER + nonce + sealed.raw

    def open(self, message):
        assert message.startswith(HEADER)
        nonce, sealed = message[len(HEADER):][:NONCE_BYTES], message[len(HEADER) + NONCE_BYTES:]
        plain = ctypes.create_string_buffer(len(sealed) - TAG_BYTES)
        assert 0 == SODIUM.crypto_aead_xchacha20poly1305_ietf_decrypt(
            plain, None, None, sealed, size(sealed), FROM_COORDINATOR, size(FROM_COORDINATOR),
            nonce, self.secret,
        )
        return json.loads(plain.raw)


class Peer:
    def __init__(self, farm, name="peer", host="linux-x64", key=None):
        self.seals = Seals(key or bytes.fromhex(farm.key_file.read_text()))
        self.identity = {"session": os.urandom(8).hex(), "name": name, "host": host, "cache": name}
        self.sequence = 0
        self.ticket = None
        self.socket = socket.create_connection(("127.0.0.1", farm.task_port), PATIENCE_S)
        self.socket.sendall(GREETING)
        self.stream = self.socket.makefile("rb")
        assert len(self.stream.read(len(GREETING))) == len(GREETING)

    def close(self):
        self.stream.close()
        self.socket.close()

    def send_bytes(self, message):
        self.socket.sendall(struct.pack(">QI", len(message) + 4, 1 << 31) + message)

    def receive_bytes(self):
        (length,) = struct.unpack(">Q", self.stream.read(8))
        return self.stream.read(length)[4:]

    def send(self, kind, **members):
        """Returns the message as it went."""
        self.sequence += 1
        body = {"type": kind, "sequence": self.sequence, "ticket": self.ticket, **members}
        message = self.seals.seal({**self.identity, **body})
        self.send_bytes(message)
        return message

    def receive(self):
        reply = self.seals.open(self.receive_bytes())
        self.ticket = reply["ticket"]
        return reply

    def call(self, kind, **members):
        self.send(kind, **members)
        return self.receive()

    def join(self):
        assert self.call("ask")["type"] == "welcome"
        return self
