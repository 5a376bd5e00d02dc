"""Seeded random play with no Discord: commands, and every button of every card ever drawn, pressed by anyone."""

import random
import sqlite3
from collections import Counter

from pydantic import ValidationError

import cogs  # noqa: F401
from bot.cards import asks, live, next_steps
from bot.cards.characters import sheet
from bot.cards.characters.status import status
from bot.cards.combat.answers import after_effects
from bot.cards.core.card import Answer
from bot.cards.core.markdown import size
from bot.cards.core.notes import told
from bot.cards.history import history
from bot.cards.holdings import handed_over
from bot.chat import render
from bot.chat.interactions.router import ROUTES, Pressed
from bot.play.asks import opening
from bot.play.attempts import starting, wards
from bot.play.characters import ready_made
from bot.play.combat import applying, by_hand, joining
from bot.play.combat.targets import TypedTargets
from bot.play.commit import record
from bot.play.core.roster import actor
from bot.play.core.scene import Caller, Scene
from bot.play.effects import powers
from bot.play.flux import channelling, grip
from bot.play.gm import adjustments, clock
from bot.play.history import reading
from bot.play.holdings import awarding, giving
from bot.play.spells import casting
from bot.store import outbox, schema
from bot.store.kinds import MODELS
from bot.store.records import Campaign, InboxItem
from rules.attempts.attempt import Attempt, Manifestation, Request
from rules.base import Refusal
from rules.characters.character import Character
from rules.spells.arcanist import Arcanist
from tests.support.discord_spec import faults

GM, PLAYERS = 1, (2, 3, 4, 5)
ODD = "*_|`\\[<@#😀𒐫é\u202e\u0301ﷺ"
SPELLS = ("Rime Lance", "Glimmer Shield", "Static Nettle", "Knit Flesh")
LINES = ("hurt 1d6", "heal 2d6", "-2 rolls for 2", "hurt 1 per turn for 2; shield 3", "control for 1", "dispel all")
# Pressed less often, so that attempts get far.
ENDINGS = {"withdraw", "cancel", "impossible", "leave", "drop", "end", "interrupt", "never", "ready", "release"}


def fits(card):
    message = render.message(card, render.Address(10**19, 99))
    rows = message["view"].to_components()
    ids = [part["custom_id"] for row in rows for part in row["components"]]
    body = {"content": message["content"], "embeds": [one.to_dict() for one in message["embeds"]], "components": rows}
    assert not faults("POST", "/channels/1/messages", body)
    assert len(rows) <= 5 and len(ids) == len(set(ids)) and all(len(one) <= 100 for one in ids)
    assert size(message["content"] or "") <= 2000 and (message["content"] or message["embeds"])
    for embed in message["embeds"]:
        texts = [embed.title, embed.description, embed.footer.text, *(f"{one.name}{one.value}" for one in embed.fields)]
        assert sum(size(text or "") for text in texts) <= 6000 and size(embed.description or "") <= 4096
        assert len(embed.fields) == len(card.fields)
        assert all(0 < size(one.value) <= 1024 and 0 < size(one.name) <= 256 for one in embed.fields)


def cast(scene, caster, name, target, push):
    return casting.cast(scene, caster, casting.named(scene, caster, name), TypedTargets(target), push)


class Game:
    def __init__(self, seed, effects=True):
        self.effects = effects
        self.names = {}
        """Each member keeps one display name, since undo does not take a new one back."""
        self.random = random.Random(seed)
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        schema.migrate(self.db, None, 1)
        self.interactions, self.cards, self.done, self.players = 0, [], Counter(), PLAYERS
        self.drawn, self.showing = [], {}
        """The last action's cards and each live card's latest, with their one reader, or 0 for the table."""
        self.scene(GM).things.put(Campaign(name=self.words(64), gms=(GM,)))
        for user in (*PLAYERS, GM):
            self.act(user, lambda scene, user=user: self.create(scene, user))

    def create(self, scene, user):
        character = ready_made.add_fluxon(scene, f"{user % 10}{self.words(63)}", npc=user == GM)
        scene.things.put(character.but(arcanist=Arcanist(prepared=SPELLS)))
        return Answer()

    def words(self, length):
        return "x" + "".join(self.random.choices(ODD, k=length - 1))

    def scene(self, user):
        self.interactions += 1
        caller = Caller(
            1, user, self.names.setdefault(user, self.words(32)), (7,), manager=True, interaction=self.interactions
        )
        return Scene(self.db, caller, die=lambda sides: self.random.randint(1, sides))

    def state(self):
        things = self.scene(GM).things
        return {kind: things.all(model) for kind, model in MODELS.items() if kind != "spell"}

    def act(self, user, work):
        """False if it was refused."""
        scene = self.scene(user)
        self.db.execute("BEGIN")
        try:
            with self.db:
                answer = work(scene)
                record(scene, "test")
        except (Refusal, ValidationError):
            return False
        cards = [(answer.public, 0), *((card, user) for card in (answer.update, *answer.private))]
        for pending in (pending for pending in scene.to_send if pending.what == "card"):
            cards.append((live.drawn(Scene(self.db, Caller(1, pending.reader)), pending), pending.reader))
            self.showing[pending.kind, pending.key, pending.reader] = cards[-1]
        self.drawn = [(card, reader) for card, reader in cards if card]
        for card, _ in self.drawn:
            fits(card)
            self.cards.append(card)
        return True

    def _command(self, scene):
        pick, one = self.random.choice, actor(scene, None, hidden=self.random.random() < 0.5)
        request, points = Request(intent=self.words(500), target=pick(["Duke", self.words(200)])), (pick([0, 1]), 0)
        kind = pick(["controlled", "group", "group", "contest", "contest", "random"])
        held = [manifestation.key for manifestation in scene.things.all(Manifestation)]
        against = pick([None, *held]) if kind in ("group", "contest") else None

        def then(_):
            return told(scene)

        return pick(
            [
                *[lambda: live.opened(starting.manifest(scene, one, kind, request, against, points))] * 5,
                lambda: live.opened(starting.ward(scene, one, 1, "Duke", None, None, points)),
                lambda: next_steps.after_flux(scene, grip.find(scene, one, pick([0, 3]), 0)),
                lambda: next_steps.after_spell(scene, cast(scene, one, "Rime Lance", request.target, pick([0, 4]))),
                lambda: then(clock.pass_time(scene, pick([5, 60, 9999]))),
                lambda: then(
                    adjustments.set_points(scene, pick(scene.things.all(Character)), pick([-15, 9, 30]), None)
                ),
                lambda: then(wards.grant(scene, pick(["Duke", self.words(64)]), 2)),
                lambda: Answer(live=("encounter", joining.start(scene).key)),
                lambda: then(by_hand.hurt(scene, one.name, 1)),
                lambda: Answer(private=[status(scene, one), sheet.sheet(one), sheet.listing(scene, 0)]),
                lambda: Answer(
                    private=[
                        history.history_card(
                            reading.stretch(scene, None, ledger=False, skip=0)[0], None, ledger=False, page=0, more=True
                        )
                    ]
                ),
            ]
        )()

    def _effect(self, scene):
        pick, one = self.random.choice, actor(scene, None, hidden=self.random.random() < 0.5)
        someone = pick(scene.things.all(Character)).name

        def use_power():
            """From wherever they have got to."""
            if not one.as_fluxon().channelling:
                drawn = channelling.channel(scene, grip.grip(scene, grip.find(scene, one, 0, 0), 0, 0), 0)
                return next_steps.after_flux(scene, drawn)
            skill = pick(one.psi)
            return next_steps.after_power(scene, powers.use(scene, one, skill, TypedTargets(pick(["", someone]))))

        return pick(
            [
                lambda: next_steps.after_spell(scene, cast(scene, one, pick(SPELLS), someone, 0)),
                use_power,
                use_power,
                lambda: powers.write(scene, "Flux-Telekinesis", pick([None, "-Power attack", *LINES])) or told(scene),
                lambda: applying.apply(scene, pick(LINES), someone, pick(["", self.words(64)])) or after_effects(scene),
                lambda: self._between_fights(scene, one, someone),
            ]
        )()

    def _between_fights(self, scene, one, someone):
        pick = self.random.choice
        if not scene.is_gm:
            giving.give(scene, one, "Duke", someone, 1)
        elif pick([True, False]):
            awarding.award(scene, "Duke", pick([-3, 9]), pick([None, someone]))
        else:
            roll, lines = pick(["Per", "Charisma + Duke vs 20", "Duke or DX-5"]), [pick([None, *LINES]) for _ in "sf"]
            ask = opening.open_ask(scene, roll, pick([None, someone]), *lines, blind=pick([True, False]))
            return Answer(live=ask and ("ask", ask.key), private=asks.privately(scene))
        return handed_over(scene)

    def _typed(self, blank):
        if blank.options:
            return self.random.choice(blank.options).value
        if blank.id in ("reaction", "imprint", "modifier"):
            return self.random.choice(["+5", "+2", "0", "-9"])
        if blank.id in ("name", "order"):
            return self.random.choice("123")
        if blank.length > 12:
            return self.words(blank.length) if blank.id in ("text", "intent") else blank.default
        return self.random.choice(["0", "1", "3", "7", "20"])

    def press(self, user, press):
        route, pressed = ROUTES[press.verb], Pressed(press.key, press.step)
        try:
            blanks = route.form(self.scene(user), pressed).blanks if route.form else ()
        except Refusal:
            return None
        assert len(blanks) <= 5 and all(len(blank.label) <= 45 for blank in blanks)
        pressed.typed.update({blank.id: self._typed(blank) for blank in blanks})
        if not self.act(user, lambda scene: route.action(scene, pressed)):
            return None
        self.done[press.verb] += 1
        return pressed

    def _takes(self, user, press, chosen):
        """Whether a press would be taken. Nothing is kept. One that opens a form is taken when it does."""
        route, pressed = ROUTES[press.verb], Pressed(press.key, press.step, chosen)
        self.db.execute("BEGIN")
        try:
            (route.form or route.action)(self.scene(user), pressed)
        except (Refusal, ValidationError) as refusal:
            self.refusals.append(str(refusal))
            return False
        finally:
            self.db.execute("ROLLBACK")
        return True

    def dead(self, card, reader, table):
        """Its buttons and menus that are refused for all who can see it, each with the first reason given."""
        menus = (one for one in (card.menu, *card.more_menus) if one)
        controls = [(one.press, ()) for one in card.buttons if not one.disabled]
        for press, chosen in (*controls, *((one.press, (one.options[0].value,)) for one in menus)):
            self.refusals = []
            viewers = [reader] if reader else table
            if press.verb in ROUTES and not any(self._takes(user, press, chosen) for user in viewers):
                yield press.verb, self.refusals[0]

    def move(self):
        """Returns the verb and what was typed, if a button worked."""
        user = self.random.choice([GM, GM, *self.players])
        if not self.cards or self.random.random() < 0.3:
            self.act(user, self._effect if self.effects and self.random.random() < 0.3 else self._command)
            return None
        scene = self.scene(GM)
        waiting = [*scene.things.live(Attempt), *scene.things.all(InboxItem)]
        cards = [self.random.choice(self.cards[-30:])]
        if waiting and self.random.random() < 0.8:
            thing = self.random.choice(waiting)
            cards = [live.for_gm(scene, thing)]
            if isinstance(thing, Attempt):
                cards.append(live.drawn(scene, outbox.Pending(what="card", kind="attempt", key=thing.key)))
        if not (buttons := [button for card in cards for button in card.buttons]):
            return None
        weights = [0.1 if one.press.verb in ENDINGS else 6 if one.style == "primary" else 0.6 for one in buttons]
        press = self.random.choices(buttons, weights)[0].press
        if press.verb not in ("join", "leave", "enter") and self.random.random() < 0.6:
            user = GM
        return (pressed := self.press(user, press)) and (press.verb, pressed)
