"""A guild on the loopback server, and what its people do."""

from json import dumps

from tests.hosting import payloads
from tests.hosting.loopback import DEFERRED, MODAL


def words(message):
    return dumps([message["content"], message["embeds"]], ensure_ascii=False).replace("**", "").replace("\u00a0", " ")


def buttons(message):
    """Custom ids by label."""
    parts = (part for row in message["components"] for part in row["components"])
    return {part["label"]: part["custom_id"] for part in parts if "label" in part}


class Guild:
    def __init__(self, server, shard=0, kind=payloads.TEXT, has_bot=True, seen=True, permissions=payloads.INVITED):
        """Its one channel is of that `kind`. Unless it is `seen`, the bot can only answer interactions there."""
        self.server, self.kind, self.has_bot, self.seen, self.permissions = server, kind, has_bot, seen, permissions
        self.id = (len(server.guilds) * 1024 + 1024 + shard) << 22
        self.channel, self.gm, self.ann, self.ben, self.cat = (server.new_id() for _ in range(5))
        self.furniture = {}
        """More channels, and roles, as Discord describes them."""
        server.guilds.append(self)

    @property
    def public(self):
        return self.server.history(self.channel)

    @property
    def dms(self):
        return self.server.history(self.gm)

    def showing(self, label):
        """The newest message with that button, in the channel or the GM's DMs."""
        return next((one for one in reversed([*self.public, *self.dms]) if label in buttons(one)), None)

    def command(self, who, command, /, **options):
        name, *sub = command.split()
        data = {"id": "1", "name": name, "type": 1, "options": []}
        for option, value in options.items():
            if option == "user":
                data["resolved"] = {"users": {str(value): payloads.user(value)}}
                data["options"].append({"name": option, "type": 6, "value": str(value)})
            elif isinstance(value, tuple):
                number, (filename, contents) = str(self.server.new_id()), value
                self.server.attachments[number] = contents
                url = f"{self.server.api_url}/attachments/{number}"
                attached = data.setdefault("resolved", {}).setdefault("attachments", {})
                attached[number] = payloads.attachment(number, filename, len(contents), url)
                data["options"].append({"name": option, "type": 11, "value": number})
            else:
                data["options"].append({"name": option, "type": {str: 3, int: 4, bool: 5}[type(value)], "value": value})
        if sub:
            data["options"] = [{"name": sub[0], "type": 1, "options": data["options"]}]
        return payloads.interaction(self.server.new_id(), 2, data, who, self)

    def click(self, who, message, custom_id, typed=None):
        """With `typed`, the submit of the form that the click opened."""
        place = self if message["channel_id"] == str(self.channel) else None
        if typed is None:
            kind, data = 3, {"component_type": 2}
        else:
            boxes = [{"type": 4, "custom_id": name, "value": str(value)} for name, value in typed.items()]
            kind, data = 5, {"components": [{"type": 18, "component": box} for box in boxes]}
        return payloads.interaction(self.server.new_id(), kind, {"custom_id": custom_id, **data}, who, place, message)

    async def answered(self, payload):
        sent = await self.server.deliver(payload)
        await self.server.until(lambda: sent.response and (sent.response["type"] != DEFERRED or sent.followups))
        return sent

    async def ok(self, who, command, /, **options):
        sent = await self.answered(self.command(who, command, **options))
        assert "⚠️" not in sent.text, sent.text
        return sent

    async def press(self, who, label, /, **typed):
        """Wait for the button, click it, and submit its form if one opens."""
        message = await self.server.until(lambda: self.showing(label))
        sent = await self.answered(self.click(who, message, buttons(message)[label]))
        if sent.response["type"] == MODAL:
            sent = await self.answered(self.click(who, message, sent.response["data"]["custom_id"], typed))
        assert "⚠️" not in sent.text, sent.text
        return sent

    async def fluxon(self, who, name, points=1000):
        await self.ok(who, "character create", name=name)
        await self.ok(who, "character fluxon", awareness=30, mastery=28, points=points)

    async def lay(self):
        await self.ok(self.gm, "campaign gm", user=self.gm)
        await self.fluxon(self.ann, "Alminiyax")

    async def contact(self, **options):
        """Ann starts an attempt. The dice are real, so it can take her more than one try to reach the GM."""
        await self.ok(self.ann, "manifest", **options)
        while self.showing("Try again"):
            stale = buttons(self.showing("Try again"))["Try again"]
            await self.press(self.ann, "Try again")
            await self.server.until(lambda old=stale: all(old not in buttons(one).values() for one in self.public))
