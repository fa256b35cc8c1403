"""Backends that are wrong on purpose."""

import torch


def plus_one(graph, _):
    return lambda *inputs: [(y.float() + 1).to(y.dtype) for y in graph(*inputs)]


def doubled_gradient(graph, _):
    return lambda *inputs: [2 * y - y.detach() for y in graph(*inputs)]


def last_bit_off(graph, _):
    return lambda *inputs: [torch.nextafter(y, y + 1) for y in graph(*inputs)]
