"""An HTTP client for tools. The host decides which hosts it reaches, and adds their secrets."""

import dataclasses
from collections.abc import Mapping
from email.message import Message
from json import loads
from typing import Any, TypedDict, Unpack
from urllib.parse import urlencode, urljoin, urlsplit

from .exchange import exchange
from .failure import Failure
from .output import to_json

_MOST_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)


class Options(TypedDict, total=False):
    # A list repeats its key, and None leaves it out.
    query: Mapping[str, object]
    headers: Mapping[str, str]
    json: object
    body: str | bytes


@dataclasses.dataclass
class Response:
    """A whole answer, of any status. `url` is where the redirects ended, and header names are in lower case."""

    url: str
    status: int
    headers: dict[str, str]
    content: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        header = Message()
        header["content-type"] = self.headers.get("content-type", "")
        try:
            return self.content.decode(header.get_content_charset("utf-8"), "replace")
        except LookupError:
            return self.content.decode("utf-8", "replace")

    def json(self) -> Any:
        try:
            return loads(self.content)
        except ValueError:
            raise Failure(f"{urlsplit(self.url).netloc} did not answer with JSON: {self.text[:200]}") from None

    def raise_for_status(self) -> "Response":
        """Fails unless the status is 2xx."""
        if not self.ok:
            raise Failure(f"{urlsplit(self.url).netloc} answered {self.status}. {self.text[:200]}".strip())
        return self


def get(url: str, **options: Unpack[Options]) -> Response:
    return request("GET", url, **options)


def post(url: str, **options: Unpack[Options]) -> Response:
    return request("POST", url, **options)


def request(method: str, url: str, **options: Unpack[Options]) -> Response:
    """Sends a request, follows its redirects and reads the whole answer."""
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"There is no option {min(unknown)}. Use query, headers, json or body.")
    method, url = method.upper(), _with_query(url, options.get("query", {}))
    headers, body = _content(options)
    for _ in range(_MOST_REDIRECTS + 1):
        response = Response(url, *exchange(method, url, headers, body))
        if response.status not in _REDIRECTS or "location" not in response.headers:
            return response
        url = urljoin(url, response.headers["location"])
        if urlsplit(url)[:2] != urlsplit(response.url)[:2]:
            headers = {name: value for name, value in headers.items() if name not in ("authorization", "cookie")}
        if (response.status == 303 and method != "HEAD") or (response.status in (301, 302) and method == "POST"):
            method, body = "GET", None
            headers = {name: value for name, value in headers.items() if not name.startswith("content-")}
    raise Failure(f"{urlsplit(url).netloc} redirected more than {_MOST_REDIRECTS} times.", "limit")


def _with_query(url: str, query: Mapping[str, object]) -> str:
    pairs = [
        (name, to_json(each) if isinstance(each, bool) else each)
        for name, value in query.items()
        for each in (value if isinstance(value, list | tuple) else [value])
        if each is not None
    ]
    parts = urlsplit(url)
    return parts._replace(query="&".join(filter(None, [parts.query, urlencode(pairs)]))).geturl()


def _content(options: Options) -> tuple[dict[str, str], bytes | None]:
    headers = {"user-agent": "calzone-plugin"}
    body = options.get("body")
    if "json" in options:
        headers["content-type"], body = "application/json", to_json(options["json"])
    elif isinstance(body, str):
        headers["content-type"] = "text/plain; charset=utf-8"
    elif not isinstance(body, bytes | None):
        raise TypeError("body takes str or bytes. Pass other values as json.")
    headers |= {name.lower(): str(value) for name, value in options.get("headers", {}).items()}
    return headers, body.encode() if isinstance(body, str) else body
