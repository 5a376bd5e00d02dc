"""Play twice with the same outcomes and different secrets: all that players can get at must be the same."""

import json
import re

import pytest

from tests.privacy.test_places import private_channel
from tests.support.arena import begin, fill, write_spell
from tests.support.rooms import obfuscate, overwrite
from tests.support.table import labels, open_table, parts, replies, text

pytestmark = pytest.mark.slow

SECRETS = [
    {"penalty": -1, "ward": 1, "warded": "Duke", "refused": 4, "accepted": 18, "imprint": 3, "npc": 30, "row": 5},
    {"penalty": 0, "ward": 2, "warded": "Duke", "refused": 12, "accepted": 17, "imprint": 18, "npc": 41, "row": 17},
    {"penalty": +3, "ward": 9, "warded": "Nobody", "refused": 3, "accepted": 16, "imprint": 17, "npc": 29, "row": 9},
]
LOOKS = [
    ("flux status", {}),
    ("flux odds", {}),
    ("flux odds", {"roll": "reaction", "modifier": -5}),
    ("flux odds", {"roll": "imprint", "points": 3}),
    ("history", {}),
    ("history", {"ledger": True}),
    ("history", {"character": "Ada"}),
    ("history", {"character": "Warden"}),
    ("recap", {}),
    ("recap", {"since": "all"}),
    # These are refused, and in the same words whether or not they name a secret.
    ("history", {"character": "Spy 1"}),
    ("history", {"character": "Spy 1 (NPC)"}),
    ("character show", {"character": "Spy 1"}),
    ("combat damage", {"target": "Spy 1", "amount": 1}),
    ("manifest", {"against": "h1"}),
    ("gm undo", {"character": "Spy 1"}),
    ("character list", {}),
    ("character show", {}),
    ("character export", {}),
    ("privacy export", {}),
    ("campaign show", {}),
    ("campaign export", {}),
]
COMPLETIONS = [
    ("manifest", "target"),
    ("manifest", "against"),
    ("history", "character"),
    ("gm wards", "subject"),
    ("gm reveal", "attempt"),
    ("gm item", "name"),
    ("gm spell", "name"),
    ("character item", "name"),
]


class Watcher:
    """Records everything that two players can get at."""

    def __init__(self, t):
        self.t, self.seen = t, []

    async def note(self, message):
        message = getattr(message, "message", message)
        files = [(await one.read()).decode(errors="backslashreplace") for one in message.attachments]
        shown = [message.content, [one.to_dict() for one in message.embeds], parts(message), files]
        self.seen.append(
            re.sub(
                r"\d{17,}|(?<=<t:)\d+|T\d\d:\d\d:\d\d",
                "id",
                json.dumps([*shown, bool(message.edited_at)], ensure_ascii=False),
            )
        )

    async def look(self):
        t = self.t
        for player in (t.ann, t.ben):
            for command, options in LOOKS:
                self.seen.append(len(answers := replies(await t.do(player, command, **options))))
                for reply in answers:
                    await self.note(reply)
            for label in {"Odds", "Details", "GM"} & set(labels(t.card())):
                await self.note((await t.press(player, t.card(), label)).response)
            for command, option in COMPLETIONS:
                self.seen.append(json.dumps(await player.autocomplete(t.channel, command, option, "")))
            assert not t.dms(player)
        for message in t.public():
            await self.note(message)
        edits = [one for one in t.env.http_requests if one.method == "PATCH" and f"/{t.channel.id}/" in one.path]
        self.seen += [len(edits), len(t.public())]


async def rule(t, secret):
    await t.rule("Set penalties", reaction=f"{secret['penalty']:+}", imprint=f"{secret['penalty'] * 7:+}")


async def ask(t, member, name, total):
    t.dice.totals(total)
    await t.step(member, t.card(name), "Ask the Matrix", points=2)


async def solo(t, secret, look):
    await t.contact(t.ann, intent="A bolt", target="Duke")
    await rule(t, secret)
    await look()
    await ask(t, t.ann, "Ada", secret["refused"])
    await look()
    # Secret edits, and taking one back, leave no trace however many there are.
    for _ in range(secret["ward"] % 3):
        await t.rule("Set penalties", reaction="-40", imprint="0")
        await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    await ask(t, t.ann, "Ada", secret["accepted"])
    t.dice.totals(secret["imprint"])
    await t.step(t.ann, t.card(), "Imprint", points=1)
    await look()
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    await look()
    t.dice.totals(secret["imprint"])
    await t.step(t.ann, t.card(), "Imprint")
    await t.rule("Narrate", text="Thunder.")
    await t.ok(t.gm, "gm time", days=8)


async def group_and_contest(t, secret, look):
    await t.ok(t.ann, "manifest", kind="group", target="Duke")
    await t.step(t.gm, (await t.step(t.gm, t.card(), "GM")).response, "Add NPCs", names="Warden")
    await look()
    t.dice.totals(10, 10, secret["row"] % 10 + 7, 9)
    await t.step(t.ann, t.card(), "Begin")
    await rule(t, secret)
    await ask(t, t.ann, "Ada", secret["refused"])
    await ask(t, t.ann, "Ada", secret["accepted"] - 1)
    await look()
    for total in (secret["refused"] // 2 + 4, 18):
        await t.contact(t.ben, kind="contest")
        await t.rule("Set penalties", reaction=f"+{secret['ward'] + 9}" if total == 18 else "0", imprint="0")
        await look()
        await ask(t, t.ben, "Bo", total)
    assert "Held by Bo" in text(t.card("Ada"))


async def wild_flux(t, secret, look):
    t.dice.totals(10, 18, secret["row"], 10)
    for command in ("flux find", "flux grip", "flux grip"):
        await t.ok(t.ann, command)
    t.dice.totals(secret["row"], count=4)
    await t.ok(t.ann, "manifest", kind="random", target="Duke")
    await look()
    await t.rule("Describe", text="Sparks.", modifier=f"{secret['penalty']:+}")
    t.dice.totals(secret["ward"] + 6, secret["row"])
    await t.step(t.ann, t.card(), "Take control")
    for reply in replies(await t.ok(t.ben, "roll", what="12", visibility="gm")):
        assert "vs" not in text(reply)


async def another_players_ward(t, secret, look):
    await t.fluxon(t.cat, "Cy")
    await t.contact(t.cat, "ward", rating=secret["ward"], subjects=secret["warded"])
    await rule(t, secret)
    await look()
    await ask(t, t.cat, "Cy", secret["accepted"])
    t.dice.totals(secret["imprint"])
    await t.step(t.cat, t.card(), "Imprint")


async def with_effects(t, label, line, *names, **more):
    card = [one for one in t.dms() if label in labels(one)][-1]
    form = await t.gm.user.click(card, label=label)
    assert "⚠️" not in text(await fill(t.gm.user, form, effects=line, targets=names, **more))


async def unseen_imprint(t, secret, npc):
    card = (await t.contact(t.gm, character=npc)).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(secret["accepted"], secret["imprint"])
    await t.step(t.gm, card, "Ask the Matrix")
    await t.step(t.gm, card, "Imprint")


async def effects(t, secret, look):
    """The NPC on the tracker has other DR each time, and other NPCs whom nobody has met are caught too."""
    spies = [f"Spy {number}" for number in range(secret["ward"])]
    await t.ok(t.gm, "character attribute", name="DR", value=str(secret["ward"]))
    await t.ok(t.gm, "character edit", hp=secret["npc"] + 60)
    await begin(t, t.ben, {"name": "Warden"})
    for _ in range(secret["ward"] % 3 + 1):
        await unseen_imprint(t, secret, "Spy 0")
        await with_effects(t, "Narrate and sustain", "+1 attack", *spies, text="Unseen.")
    await t.accepted(t.ann, "Ada", secret["accepted"], target="Bo")
    t.dice.totals(secret["imprint"], 12)
    await t.step(t.ann, t.card(), "Imprint")
    await with_effects(t, "Narrate and sustain", "hurt 3d cr; -1 rolls", "Bo", "Warden 1", *spies, text="It falls.")
    await look()
    await t.step(t.ann, t.card(), "End manifestation")
    await unseen_imprint(t, secret, spies[-1])
    await with_effects(t, "Narrate and sustain", "hurt 1; -1 saves", "Ada", *spies, text=f"{spies[-1]} strikes.")
    await look()
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    t.dice.totals(10, 18, 16 - secret["ward"] % 2 * 4)
    for command in ("flux find", "flux grip"):
        await t.ok(t.ann, command)
    await with_effects(t, "Apply", "hurt 2", "Ada", *spies)


async def made_known(t, secret, look):
    """The hidden attempt has another intent and other rolls each time, and is refused another number of times."""
    await t.ok(t.ann, "manifest", kind="group")
    card = (await t.contact(t.gm, character="Warden", intent=f"Break dam {secret['row']}")).response
    await t.step(t.gm, card, "Make it known")
    await t.step(t.gm, card, "Set penalties", reaction=f"{secret['penalty']:+}", imprint=f"-{secret['row']}")
    for _ in range(secret["ward"] % 3):
        t.dice.totals(8)
        await t.step(t.gm, card, "Ask the Matrix")
    await look()
    t.dice.totals(secret["accepted"])
    await t.step(t.gm, card, "Ask the Matrix", points=secret["ward"] + 1)
    await t.contact(t.ben, kind="contest")
    await t.rule("No penalties")
    await look()
    await ask(t, t.ben, "Bo", 8)


async def bystander(t, secret, look):
    """A player in no fight tries to help those in one that they cannot see, who are hurt otherwise each time."""
    await write_spell(t, "Mend", cost=0, effects="heal 5; dispel")
    await write_spell(t, "Salve", cost=0, effects="heal 5")
    await write_spell(t, "Hex", cost=0, effects=f"self mark Hex {secret['row']}")
    await t.ok(t.gm, "gm item", name=f"Bomb {secret['row']}", effects="hurt 9")
    await t.ok(t.ann, "character arcanist")
    for spell in ("Mend", "Salve"):
        await t.ok(t.ann, "spell prepare", spell=spell)
    await t.arcanist(t.cat, "Cyprian", "Hex")
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="IQ", character="Warden", hidden=False)
    await t.ok(t.ben, "manifest", kind="group")
    lobby, t.channel = t.channel, private_channel(t, t.gm, t.cat)
    await begin(t, t.cat)
    await t.ok(t.gm, "combat join", character="Warden", initiative=1, hidden=secret["ward"] == 2)
    await t.ok(t.cat, "cast", spell="Hex")
    for name in ("Cyprian", "Warden"):
        await t.ok(t.gm, "combat damage", target=name, amount=secret["ward"])
    t.channel = lobby
    await t.refused(t.do(t.ann, "cast", spell="Mend", target="Cyprian"), "would reach nobody")
    await t.ok(t.ann, "cast", spell="Mend", target='"Cyprian"')
    # A dispel on an NPC is an attack, so it is rolled.
    t.dice.exactly(15)
    for spell in ("Mend", "Salve"):
        await t.ok(t.ann, "cast", spell=spell, target="Warden")


async def watch(folder, scene, secret):
    async with open_table(folder) as t:
        watcher = Watcher(t)
        await t.fluxon(t.ann, "Ada")
        await t.fluxon(t.ben, "Bo")
        for number in range(secret["ward"]):
            await t.fluxon(t.gm, f"Spy {number}", npc=True)
        await t.fluxon(t.gm, "Warden", secret["npc"], 25, points=secret["npc"] + 9, npc=True)
        await t.ok(t.gm, "gm wards", subject=secret["warded"], rating=secret["ward"])
        await scene(t, secret, watcher.look)
        await watcher.look()
        return watcher.seen, [*map(text, t.dms()), text(await t.ok(t.gm, "history"))]


async def shut_out(t, outsider):
    return private_channel(t, t.gm, t.ann, t.ben), t.channel


async def shut_out_like_the_bot(t, outsider):
    """They look from another channel that the bot cannot view, so that Discord describes the two alike."""
    cellar, attic = private_channel(t, t.gm, t.ann, t.ben), private_channel(t, outsider)
    for channel in (cellar, attic):
        obfuscate(t, channel)
    await t.env.settle()
    return cellar, attic


async def without_history(t, outsider):
    cellar = private_channel(t, t.gm, t.ann, t.ben)
    await overwrite(t, cellar, outsider, view_channel=True, read_message_history=False)
    return cellar, t.channel


async def from_outside(folder, scene, kept_out):
    """All that a member gets at from another channel, while `scene` is played in one that they cannot read."""
    async with open_table(folder) as t:
        watcher, outsider = Watcher(t), t.member("outsider")
        await t.fluxon(outsider, "Oz")
        await t.fluxon(t.ann, "Ada")
        await t.fluxon(t.ben, "Bo")
        await t.fluxon(t.gm, "Warden", 30, 25, points=39, npc=True)
        t.channel, lobby = await kept_out(t, outsider)

        async def look():
            watcher.seen = []
            for command, options in (*LOOKS, ("manifest", {"against": "a1"})):
                for reply in replies(await t.do(outsider, command, where=lobby, **options)):
                    await watcher.note(reply)
            for command, option in COMPLETIONS:
                watcher.seen.append(json.dumps(await outsider.autocomplete(lobby, command, option, "")))
            for message in t.public(lobby):
                await watcher.note(message)
            # The game's clock is the whole campaign's.
            looks.append([re.sub(r"[Dd]ay \d+, \d+:\d+", "now", one) for one in watcher.seen])

        looks = []
        await look()
        await scene(t, SECRETS[0], look)
        await look()
        return looks


@pytest.mark.parametrize(
    ("scene", "kept_out"),
    [
        *((scene, shut_out) for scene in (solo, group_and_contest, wild_flux, made_known)),
        (group_and_contest, shut_out_like_the_bot),
        (group_and_contest, without_history),
    ],
)
async def test_a_member_who_cannot_read_the_channel_sees_nothing_change(tmp_path, scene, kept_out):
    before, *later = await from_outside(tmp_path, scene, kept_out)
    assert len(later) > 1
    for look in later:
        assert look == before


@pytest.mark.parametrize(
    "scene", [solo, group_and_contest, wild_flux, another_players_ward, effects, made_known, bystander]
)
async def test_players_see_the_same_whatever_the_secrets(tmp_path, scene):
    (seen, dms), *others = [await watch(tmp_path / str(run), scene, secret) for run, secret in enumerate(SECRETS)]
    for other_seen, other_dms in others:
        assert other_dms != dms
        assert other_seen == seen
