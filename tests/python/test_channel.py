import json
import os
import socket
import struct

import pytest

from skew.channel import Channel, encode


@pytest.fixture
def ends():
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.settimeout(5)
        yield Channel(ours.detach()), theirs


def frame(message):
    text = json.dumps(message).encode()
    return b"skw\0" + struct.pack("=I", len(text)) + text


def test_a_message_is_a_header_and_json(ends):
    channel, peer = ends
    channel.send({"done": [1, "é"]})
    assert socket.recv_fds(peer, 1000, 1)[:2] == (frame({"done": [1, "é"]}), [])


def test_bytes_travel_in_an_attached_file(ends):
    channel, peer = ends
    channel.send({"a": b"abc", "b": [b"", b"de"]})
    content, [descriptor], *_ = socket.recv_fds(peer, 1000, 1)
    with open(descriptor, "rb") as file:
        assert os.pread(file.fileno(), 100, 0) == b"abcde"
    assert content[:4] == b"skw\1"
    assert json.loads(content[8:]) == {"a": [0, 3], "b": [[3, 0], [3, 2]]}


def test_empty_bytes_need_no_file(ends):
    channel, peer = ends
    channel.send({"a": b""})
    assert socket.recv_fds(peer, 1000, 1)[:2] == (frame({"a": [0, 0]}), [])


def test_it_reads_no_further_than_one_request():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(frame({"do": "first"}) + frame({"do": "second"}))
        requests = [Channel(os.dup(ours.fileno())).receive() for _ in range(2)]
    assert requests == [{"do": "first"}, {"do": "second"}]


@pytest.mark.parametrize("sent", [0, 5, 12])
def test_a_peer_that_has_gone_means_stop(ends, sent):
    channel, peer = ends
    peer.sendall(frame({"do": "eager"})[:sent])
    peer.close()
    assert channel.receive() == {"do": "stop"}


def test_what_is_neither_json_nor_bytes_is_refused():
    with pytest.raises(TypeError, match="cannot hold a set"):
        encode({"a": {1}})
