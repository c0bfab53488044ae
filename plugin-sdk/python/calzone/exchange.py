"""One request and its response over wasi:http.

A resource must be dropped before the one that it came from, or the guest traps. The `with` blocks keep that order.
"""

import contextlib
import re
from typing import Any
from urllib.parse import quote, urlsplit

from componentize_py_types import Err
from wit_world.imports import outgoing_handler, streams
from wit_world.imports import wasi_http_types as wasi

from .failure import Failure

# The most that blocking-write-and-flush takes.
_WRITE_BYTES = 4096
_READ_BYTES = 1 << 16


def exchange(method: str, url: str, headers: dict[str, str], body: bytes | None) -> tuple[int, dict[str, str], bytes]:
    """Gives the status, the headers and the body."""
    request = _request(method, url, headers, body)
    outgoing = request.body()
    try:
        # The body follows `handle`, since nothing drains it before then.
        with outgoing_handler.handle(request, None) as pending:
            _send(outgoing, body or b"")
            with pending.subscribe() as arrival:
                arrival.block()
            outcome = pending.get().value
            if isinstance(outcome, Err):
                raise _failure(outcome.value, url)
            with outcome.value as response:
                return response.status(), _headers(response), _receive(response)
    except Err as error:
        raise _failure(error.value, url) from None


def _request(method: str, url: str, headers: dict[str, str], body: bytes | None) -> Any:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise Failure(f"{url} is not an http or https URL.", "invalid")
    if body is not None or method in ("POST", "PUT", "PATCH"):
        headers = {**headers, "content-length": str(len(body or b""))}
    fields = wasi.Fields()
    for name, value in headers.items():
        try:
            fields.append(name, value.encode())
        except Err:
            raise Failure(f"The header {name} is malformed, or is one that only the host sets.", "invalid") from None
    request = wasi.OutgoingRequest(fields)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    try:
        known = getattr(wasi, f"Method_{method.title()}", wasi.Method_Other)
        request.set_method(known(method) if known is wasi.Method_Other else known())
        request.set_scheme(wasi.Scheme_Https() if parts.scheme == "https" else wasi.Scheme_Http())
        request.set_authority(parts.netloc)
        request.set_path_with_query(quote(target, safe="%/?:@!$&'()*+,;=[]"))
    except Err:
        raise Failure(f"{method} {url} is not a valid request.", "invalid") from None
    return request


def _send(outgoing: Any, body: bytes) -> None:
    # If the other side stops reading, its response or the error in its place says why.
    with contextlib.suppress(Err), outgoing.write() as stream:
        for start in range(0, len(body), _WRITE_BYTES):
            stream.blocking_write_and_flush(body[start : start + _WRITE_BYTES])
    with contextlib.suppress(Err):
        wasi.OutgoingBody.finish(outgoing, None)


def _headers(response: Any) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    with response.headers() as fields:
        for name, value in fields.entries():
            values.setdefault(name.lower(), []).append(value.decode(errors="replace"))
    return {name: ", ".join(each) for name, each in values.items()}


def _receive(response: Any) -> bytes:
    content = bytearray()
    with response.consume() as incoming, incoming.stream() as stream:
        try:
            while True:
                content += stream.blocking_read(_READ_BYTES)
        except Err as error:
            if isinstance(error.value, streams.StreamError_Closed):
                return bytes(content)
            raise Err(wasi.http_error_code(error.value.value) or wasi.ErrorCode_HttpResponseIncomplete()) from None


def _failure(code: Any, url: str) -> Failure:
    host = urlsplit(url).netloc
    if isinstance(code, wasi.ErrorCode_HttpRequestDenied):
        advice = f"Only tools make requests, and only to hosts granted with `calzone plugin allow ID --host {host}`."
        return Failure(f"The request to {host} was denied. {advice}", "denied")
    reason = " ".join(re.findall("[A-Z][a-z]*", type(code).__name__.removeprefix("ErrorCode_"))).lower()
    detail = f" ({code.value})" if isinstance(getattr(code, "value", None), str) else ""
    return Failure(f"The request to {host} failed: {reason}{detail}.", "limit" if reason.endswith("size") else "failed")
