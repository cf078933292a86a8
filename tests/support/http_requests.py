"""Requests to a test's own server on loopback."""

import socket
from urllib.parse import urlsplit

import httpx


def post(url, route, data, name="game.bbr", **how):
    return httpx.post(
        f"{url}/v1/{route}", files={"file": (name, data)}, timeout=120, trust_env=False, **how
    )


def get(address, **how):
    return httpx.get(address, timeout=120, trust_env=False, **how)


def start_upload(url, headers):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
    form = "Content-Type: multipart/form-data; boundary=b"
    head = f"POST /v1/score HTTP/1.1\r\nHost: x\r\n{form}\r\n{headers}\r\n\r\n"
    connection.sendall(head.encode())
    return connection
