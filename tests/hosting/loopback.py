"""As much of Discord's gateway and REST API as the bot uses, on loopback."""

import asyncio
import re
from base64 import urlsafe_b64encode
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from json import dumps, loads
from time import perf_counter

from aiohttp import web
from discord.utils import time_snowflake

from tests.hosting import payloads
from tests.hosting.payloads import APPLICATION

TOKEN = f"{urlsafe_b64encode(str(APPLICATION).encode()).decode().rstrip('=')}.Gabcde.made-up-for-these-tests"
PATIENCE = 60
"""Seconds before a test gives up on something that should happen at once."""
MESSAGE, DEFERRED, ACKNOWLEDGED, UPDATE, MODAL = 4, 5, 6, 7, 9
EPHEMERAL = 64


@dataclass
class Request:
    method: str
    path: str
    body: dict
    query: dict
    status: int = 0
    files: dict = field(default_factory=dict)
    """What it uploaded, by name."""


@dataclass
class Fault:
    """The next request that matches gets this status. With none, it waits for `released` and is then dropped."""

    method: str
    path: str
    status: int | None
    code: int = 0
    retry_after: float = 0.05
    met: bool = False
    released: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Session:
    shard: int
    socket: web.WebSocketResponse
    events: list = field(default_factory=list)


@dataclass
class Interaction:
    payload: dict
    response: dict | None = None
    followups: list = field(default_factory=list)
    """Edits of the first response too."""
    files: list = field(default_factory=list)
    message: dict | None = None
    """The last one that it sent or changed."""
    sent_at: float = 0
    answered_at: float = 0

    @property
    def id(self):
        return int(self.payload["id"])

    @property
    def text(self):
        return dumps([self.response, self.followups], ensure_ascii=False)


def _json(body, status=200):
    # discord.py wants exactly this content type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=dumps(body).encode(), status=status, headers=headers)


def _refused(code=50001, status=403):
    return _json({"code": code, "message": "Refused"}, status)


async def _contents(request):
    """The body, and the files beside it."""
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else {}), {}
    parts = {part.filename or part.name: bytes(await part.read()) async for part in await request.multipart()}
    return loads(parts.pop("payload_json")), parts


class Loopback:
    def __init__(self):
        self.port, self.shards = 0, 1
        self.guilds, self.commands, self.requests, self.faults = [], [], [], []
        self.messages, self.interactions, self.sessions = {}, {}, {}
        self.greetings, self.close_codes = [], []
        """Each IDENTIFY or RESUME, and how the bot closed each socket."""
        self.attachments = {}
        """What users have uploaded, by id."""
        self.logins = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1}
        self.says_hello = True
        self.sockets = 0
        self._nonces, self._histories = {}, defaultdict(list)
        self._ids = count(time_snowflake(datetime.now(UTC)))
        self._news = asyncio.Event()

    @property
    def api_url(self):
        return f"http://127.0.0.1:{self.port}/api"

    @property
    def gateway_url(self):
        return f"ws://127.0.0.1:{self.port}/gateway"

    def new_id(self):
        return next(self._ids)

    def stir(self):
        self._news.set()
        self._news = asyncio.Event()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (result := condition()):
                await self._news.wait()
        return result

    def fail(self, method, path, status=None, **more):
        self.faults.append(fault := Fault(method, path, status, **more))
        return fault

    def asked(self, method, path):
        return [one for one in self.requests if one.method == method and re.fullmatch(path, one.path)]

    def history(self, channel):
        """What everyone in a channel can see. A user's DM channel has their own id."""
        return self._histories[str(channel)]

    def shard_of(self, guild):
        return (guild >> 22) % self.shards

    def session(self, shard):
        return [one for one in self.sessions.values() if one.shard == shard][-1]

    async def dispatch(self, session, name, data):
        session.events.append(event := {"op": 0, "t": name, "s": len(session.events) + 1, "d": data})
        # With the bot gone, the event waits for a resume.
        with suppress(ConnectionError):
            await session.socket.send_json(event)

    def interaction(self, payload):
        return self.interactions.setdefault(payload["token"], Interaction(payload))

    async def deliver(self, payload):
        """An interaction goes to its guild's shard, or to shard 0 from a DM."""
        interaction = self.interaction(payload)
        interaction.sent_at = perf_counter()
        await self.dispatch(self.session(self.shard_of(int(payload.get("guild_id", 0)))), "INTERACTION_CREATE", payload)
        return interaction

    async def _identify(self, socket, data):
        shard, name = data["shard"][0], f"session{self.new_id()}"
        session = self.sessions[name] = Session(shard, socket)
        guilds = [guild for guild in self.guilds if guild.has_bot and self.shard_of(guild.id) == shard]
        await self.dispatch(session, "READY", payloads.ready(name, data["shard"], guilds, self.gateway_url))
        for guild in guilds:
            await self.dispatch(session, "GUILD_CREATE", payloads.guild(guild))

    async def _resume(self, socket, data):
        session = self.sessions[data["session_id"]]
        for event in session.events[data["seq"] :]:
            await socket.send_json(event)
        session.socket = socket
        await self.dispatch(session, "RESUMED", {})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets += 1
        self.stir()
        if self.says_hello:
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = frame.json()
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["d"]["token"] != TOKEN:
                await socket.close(code=4004)
            else:
                await {2: self._identify, 6: self._resume}[sent["op"]](socket, sent["d"])
                self.greetings.append(sent)
                self.stir()
        self.close_codes.append(socket.close_code)
        self.stir()
        return socket

    def _post(self, channel, body, interaction=None):
        if (nonce := body.get("nonce")) in self._nonces and body.get("enforce_nonce"):
            return self._nonces[nonce]
        message = self._nonces[nonce] = payloads.message(self.new_id(), channel, body)
        self.messages[message["id"]] = message
        if interaction:
            about = {"id": str(interaction.id), "type": interaction.payload["type"], "user": payloads.user(1)}
            message["interaction_metadata"] = {**about, "authorizing_integration_owners": {}}
            interaction.message = message
        if not message["flags"] & EPHEMERAL:
            self.history(channel).append(message)
        return message

    def _edit(self, message, body):
        self.messages[message] |= {key: body[key] for key in ("content", "embeds", "components") if key in body}
        return self.messages[message]

    def _callback(self, interaction, body):
        if interaction.response:
            return _json({"code": 40060, "message": "Interaction has already been acknowledged."}, 400)
        interaction.answered_at = perf_counter()
        interaction.response, about = body, {"id": str(interaction.id), "type": interaction.payload["type"]}
        if body["type"] == MESSAGE:
            message = self._post(interaction.payload["channel"]["id"], body["data"], interaction)
            about["response_message_id"] = message["id"]
        elif body["type"] == UPDATE:
            interaction.message = self._edit(interaction.payload["message"]["id"], body["data"])
        return _json({"interaction": about})

    def _guild(self, number):
        return next((one for one in self.guilds if number in (str(one.id), str(one.channel))), None)

    def _answer(self, asked, authorised):
        body = asked.body
        match asked.method, *asked.path.strip("/").split("/"):
            case "POST", "interactions", _, token, "callback":
                self.interactions[token].files += asked.files.items()
                return self._callback(self.interactions[token], body)
            case "POST", "webhooks", _, token:
                interaction = self.interactions[token]
                interaction.followups.append(body)
                interaction.files += asked.files.items()
                return _json(self._post(interaction.payload["channel"]["id"], body, interaction))
            case "PATCH", "webhooks", _, token, "messages", "@original":
                interaction = self.interactions[token]
                interaction.followups.append(body)
                interaction.files += asked.files.items()
                if interaction.message:
                    return _json(self._edit(interaction.message["id"], body))
                return _json(
                    self._post(interaction.payload["channel"]["id"], {**body, "flags": EPHEMERAL}, interaction)
                )
            case "GET", "attachments", number:
                return web.Response(body=self.attachments[number])
            case _ if not authorised:
                return _json({"code": 0, "message": "401: Unauthorized"}, 401)
            case "GET", "users", "@me":
                return _json(payloads.user(APPLICATION))
            case "GET", "oauth2", "applications", "@me":
                return _json(payloads.application())
            case "GET", "gateway", "bot":
                return _json(
                    {"url": f"{self.gateway_url}/unwanted", "shards": self.shards, "session_start_limit": self.logins}
                )
            case "PUT", "applications", _, "commands":
                self.commands = [{**one, "id": self.new_id(), "application_id": APPLICATION} for one in body]
                return _json(self.commands)
            case "GET", "applications", _, "commands":
                return _json(self.commands)
            case "GET", "applications", _, "guilds", guild, "commands":
                return _json([]) if self._guild(guild) else _refused()
            case _, "guilds", guild, *_ if not (self._guild(guild) and self._guild(guild).has_bot):
                return _refused(10004, 404)
            case _, "channels", channel, *_ if (guild := self._guild(channel)) and not (guild.has_bot and guild.seen):
                return _refused()
            case "GET", "channels", channel:
                return _json(payloads.channel(self._guild(channel)))
            case "GET", "guilds", _, "members", user:
                return _json(payloads.member(user))
            case "POST", "users", "@me", "channels":
                return _json(payloads.dm(body["recipient_id"]))
            case "POST", "channels", channel, "messages":
                return _json(self._post(channel, body))
            case "GET", "channels", channel, "messages":
                later = [one for one in self.history(channel) if int(one["id"]) > int(asked.query["after"])]
                return _json(later[: int(asked.query["limit"])][::-1])
            case "PATCH", "channels", _, "messages", message:
                return _json(self._edit(message, body))
            case "DELETE", "channels", _, "messages", message:
                return web.Response(status=204) if self.messages.pop(message, None) else _refused(10008, 404)
            case "GET", "channels", _, "messages", message:
                return _json(self.messages[message])
        raise NotImplementedError(f"{asked.method} {asked.path}")

    async def _rest(self, request):
        try:
            body, files = await _contents(request)
        except ConnectionError:
            return web.Response(status=400)
        self.requests.append(
            asked := Request(request.method, f"/{request.match_info['path']}", body, dict(request.query), files=files)
        )
        waiting = (one for one in self.faults if not one.met and one.method == asked.method)
        if fault := next((one for one in waiting if re.fullmatch(one.path, asked.path)), None):
            fault.met = True
            if fault.status is None:
                self.stir()
                await fault.released.wait()
            error = {"code": fault.code, "message": "Injected", "retry_after": fault.retry_after}
            response = _json(error, fault.status or 503)
        else:
            response = self._answer(asked, request.headers.get("Authorization") == f"Bot {TOKEN}")
        asked.status = response.status
        self.stir()
        return response


@asynccontextmanager
async def open_loopback():
    server, app = Loopback(), web.Application(client_max_size=12 * 1024 * 1024)
    app.add_routes([web.get("/gateway", server._gateway), web.route("*", "/api/{path:.*}", server._rest)])
    runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.port = runner.addresses[0][1]
    try:
        yield server
    finally:
        for fault in server.faults:
            fault.released.set()
        await runner.cleanup()
