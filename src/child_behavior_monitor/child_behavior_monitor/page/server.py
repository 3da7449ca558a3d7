"""Serves the page on a thread of its own. Browsers poll, so nothing queues for a slow one."""

import asyncio
import io
import socket
from concurrent.futures import Future
from importlib.resources import files
from threading import Thread
from typing import Any, Protocol

import segno
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from child_behavior_monitor.page.access import Access

ANSWER_S = 3.0
MAX_REQUEST_BYTES = 4096
FILES = {
    "": ("index.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
    "timeline.js": ("timeline.js", "text/javascript"),
    "dom.js": ("dom.js", "text/javascript"),
    "icon.svg": ("icon.svg", "image/svg+xml"),
}
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Press(BaseModel):
    """What comes with the press of a button."""

    alert: str = ""
    participant: str = ""
    condition: str = ""


class Toy(Protocol):
    """Called on the server's thread, so neither method may block."""

    def view(self) -> Future[dict[str, Any]]: ...

    def press(self, button: str, press: Press) -> Future[dict[str, Any]]: ...


class PageServer:
    """Raises OSError if it cannot listen."""

    def __init__(self, toy: Toy, access: Access, port: int) -> None:
        self._toy = toy
        self._access = access
        listener = socket.create_server((access.address, port))
        self.port: int = listener.getsockname()[1]
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._thread = Thread(
            target=self._loop.run_until_complete, args=[self._serve(listener)], daemon=True
        )
        self._thread.start()

    @property
    def links(self) -> list[str]:
        return self._access.links(self.port)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()
        self._loop.close()

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_REQUEST_BYTES)
        root = f"/{self._access.token}/" if self._access.token else "/"
        app.add_routes(web.get(root + path, _file(*file)) for path, file in FILES.items())
        app.router.add_get(root + "view", self._view)
        app.router.add_post(root + "{button:hold|resume|new_child|acknowledge}", self._press)
        if self._access.token:
            app.router.add_get(root + "link.svg", self._code)
            app.router.add_get(root.rstrip("/"), _add_slash)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, keepalive_timeout=15)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await self._stopping.wait()
        await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not self._access.is_own_host(host):
            raise web.HTTPForbidden(text="Open this page by the address that the toy prints.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="Other sites may not use this page.")
        if not self._access.has_token(request.path):
            raise web.HTTPForbidden(
                text="This page needs its token. Use the toy's link or QR code."
            )
        response = await handler(request)
        response.headers.update(HEADERS)
        return response

    async def _view(self, _: web.Request) -> web.Response:
        link = self.links[0] if self._access.token else ""
        return web.json_response(await _answer(self._toy.view()) | {"link": link})

    async def _press(self, request: web.Request) -> web.Response:
        # A form on another site cannot send JSON, even from a browser that hides its origin.
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send JSON.")
        try:
            press = Press.model_validate_json(await request.read())
        except ValidationError:
            raise web.HTTPBadRequest(text="Send a JSON object of strings.") from None
        return web.json_response(
            await _answer(self._toy.press(request.match_info["button"], press))
        )

    async def _code(self, _: web.Request) -> web.Response:
        picture = io.BytesIO()
        segno.make_qr(self.links[0]).save(picture, kind="svg", light="white", omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")


def terminal_code(link: str) -> str:
    text = io.StringIO()
    segno.make_qr(link).terminal(text, compact=True, border=2)
    return text.getvalue().rstrip("\n")


def _file(name: str, content_type: str) -> Handler:
    # Read here: aiohttp's static routes refuse the links that --symlink-install makes.
    body = files("child_behavior_monitor.page").joinpath("static", name).read_bytes()

    async def send(_: web.Request) -> web.Response:
        return web.Response(body=body, content_type=content_type, charset="utf-8")

    return send


async def _add_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"{request.path}/")


async def _answer(future: Future[dict[str, Any]]) -> dict[str, Any]:
    try:
        return await asyncio.wait_for(asyncio.wrap_future(future), ANSWER_S)
    except TimeoutError:
        raise web.HTTPGatewayTimeout(text="The toy did not answer.") from None
