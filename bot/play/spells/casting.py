"""Casting, preparing and resting."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.play.combat import attacks, copies, lookup, strikes, targets, turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.spells import codex, telling
from rules import text
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, injury
from rules.combat.strike import of_spell
from rules.effects import carrying
from rules.language import tr
from rules.notes import say
from rules.spells import casting as rules
from rules.spells.arcanist import Concentration, Target, rest_minutes
from rules.spells.spell import Spell
from rules.text import fingerprint, match, shortened, suggestion, tidy

WARNING = " ⚠ "
"""In an autocomplete label, between a spell's name and what casting it now would do."""


def who_casts(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """A GM casts as the NPC whose turn it is, unless they are playing a player's character."""
    stands_in = not name and lookup.npc_up(scene) and ((active := roster.active(scene)) is None or active.npc)
    return attacks.attacker(scene, None, hidden) if stands_in else copies.acting(scene, name, hidden)


def seen_as(scene: Scene, character: Character, hidden: bool | None) -> Character:
    """`hidden`, if it is given, holds for the spell that an NPC is gathering too."""
    if hidden is None or not character.npc or not (arcanist := character.arcanist) or not arcanist.concentration:
        return character
    casting = arcanist.concentration.but(unseen=hidden)
    return scene.things.put(character.but(arcanist=arcanist.but(concentration=casting)))


def on_menu(scene: Scene, character: Character, key: str) -> Spell:
    under_way = character.as_arcanist().concentration
    return under_way.spell if under_way and under_way.spell.key == key else scene.things.need(Spell, key)


def _spell(scene: Scene, character: Character, typed: str) -> Spell:
    name = typed if scene.things.peek(Spell, fingerprint(typed)) else typed.rsplit(WARNING, 1)[0]
    under_way = character.as_arcanist().concentration
    return under_way.spell if under_way and match(name, [under_way.spell.name]) else codex.spell(scene, name)


def cast(scene: Scene, character: Character, name: str, target: str, push: int, modifier: int = 0) -> Character:
    spell = _spell(scene, character, name)
    strike = of_spell(lookup.fighter(scene, character), spell)
    aims = targets.typed(scene, character, target, strike is not None and strike.is_friendly)
    return cast_at(scene, character, spell, aims, push, modifier)


@contextmanager
def _naming(caster: Character, spell: Spell) -> Iterator[None]:
    """A refusal's Prepare button needs to know for whom."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal.worded(
            refusal.cause, refusal.advice, offer=refusal.offer, key=f"{caster.key}.{spell.key}"
        ) from None


def cast_at(
    scene: Scene, character: Character, spell: Spell, aims: tuple[Target, ...], push: int, modifier: int
) -> Character:
    strike = of_spell(lookup.fighter(scene, character), spell, strikes.aims_at_npc(scene, character, aims))
    harm.require_voice(character, spell)
    if strike:
        strikes.require_few_enough(strike, aims)
    if modifier and not (strike and strike.attack and aims):
        raise Refusal.worded(
            tr("A modifier is for the attack roll, and {spell} has no target. Leave modifier out.", spell=spell.name)
            if strike and strike.attack
            else tr(
                "A modifier is for the attack roll, and {spell} makes no attack roll. Leave modifier out.",
                spell=spell.name,
            )
        )
    under_way = character.as_arcanist().concentration
    if strike and strike.attack and not aims and not (under_way and under_way.spell.key == spell.key):
        # There is no use in asking for a target if it cannot be cast.
        harm.require_able(character)
        with _naming(character, spell):
            rules.require_castable(character.as_arcanist(), spell, scene.house)
        targets.require_some(scene, character, spell.name)
    character = turns.about_to_act(scene, character, any(targets.found(scene, character, aim) for aim in aims))
    casting = Concentration(spell=spell, modifier=modifier, unseen=character.key not in scene.shown).but(targets=aims)
    with _naming(character, spell):
        arcanist, hp, events = rules.cast(character.as_arcanist(), character.hp, casting, push, scene.house, scene.die)
    if push and not any(isinstance(event, rules.Overloaded) and event.pushed for event in events):
        scene.whisper(character, say("casting.unpushed"))
    after, overload = harm.hurt(character.but(arcanist=arcanist), character.hp - hp)
    after, checks = injury.death_checks(lookup.fighter(scene, character), after, scene.die)
    return roster.acted(scene, strikes.play_out(scene, after, [*events, *overload, *checks]))


def interrupt(scene: Scene, character: Character, cause: str) -> Character:
    arcanist, events = rules.interrupt(character.as_arcanist())
    if not events:
        raise Refusal(
            "{character} is not concentrating, so there is nothing to interrupt.",
            "Start with `/cast`.",
            character=character.name,
        )
    telling.tell(scene, character, events, shortened(tidy(cause), 200))
    return roster.acted(scene, character, arcanist=arcanist)


def _require_peace(character: Character, cause: str) -> None:
    if character.encounter:
        raise Refusal.worded(cause, tr("Wait until it ends, or use `/combat leave`."))


def require_safety(scene: Scene, character: Character) -> None:
    _require_peace(character, tr("There is no swapping spells in an encounter."))
    if scene.unsafe:
        raise Refusal("The GM has marked this place unsafe, so spells cannot be swapped here. Find somewhere safe.")


def _slotted(scene: Scene, character: Character, what: str, spell: str) -> Character:
    arcanist = character.as_arcanist()
    scene.whisper(character, say(what, spell=spell, used=len(arcanist.prepared), slots=arcanist.slots))
    return scene.things.put(character)


def needs_a_swap(scene: Scene, character: Character, spell: Spell) -> bool:
    """Whether only the want of a slot keeps it from being prepared."""
    arcanist = character.as_arcanist()
    full = len(arcanist.prepared) >= arcanist.slots and not match(spell.name, arcanist.prepared)
    return full and arcanist.may_use(spell, scene.house.access) and not (character.encounter or scene.unsafe)


def prepare(scene: Scene, character: Character, spell: Spell) -> Character:
    require_safety(scene, character)
    arcanist = character.as_arcanist().preparing(spell, scene.house.access)
    return _slotted(scene, character.but(arcanist=arcanist), "casting.prepared", spell.name)


def unprepare(scene: Scene, character: Character, typed: str) -> Character:
    arcanist = character.as_arcanist()
    if len(meant := text.called(typed, arcanist.prepared)) != 1:
        hint = suggestion(typed, arcanist.prepared)
        raise Refusal("{typed} is not prepared.{hint}", "See what is with `/spell list`.", typed=tidy(typed), hint=hint)
    require_safety(scene, character)
    if (name := meant[0]) not in arcanist.swappable:
        raise Refusal("{name} is being gathered.", "Let it fire, or end it with `/spell interrupt`.", name=name)
    # Undoing this needs the spell to be in the codex still.
    scene.things.relied_on.add((Spell, fingerprint(name)))
    return _slotted(scene, character.but(arcanist=arcanist.without(name)), "casting.unprepared", name)


def make_room(scene: Scene, character: Character, key: str) -> Character:
    """Unprepare the spell that was chosen from a menu."""
    if (name := next((one for one in character.as_arcanist().prepared if fingerprint(one) == key), None)) is None:
        raise Refusal("That spell is no longer prepared.", "See what is with `/spell list`.")
    return unprepare(scene, character, name)


def rest(scene: Scene, character: Character, crystal: bool) -> Character:
    _require_peace(character, tr("There is no resting in an encounter."))
    if harm.is_out(character):
        raise Refusal(
            "{character} is out, and cannot rest.", "`/combat heal` can lift them above 0 HP.", character=character.name
        )
    arcanist, events = rules.interrupt(character.as_arcanist(), rules.Cause.RESTING)
    item = carrying.crystal_of(character) if crystal else None
    if crystal and item is None:
        raise Refusal(
            "{character} carries no Flux Crystal.",
            "Leave crystal out to meditate for ten minutes, or add one with `/character item`.",
            character=character.name,
        )
    telling.tell(scene, character, events)
    character = turns.off_the_clock(scene, character.but(arcanist=arcanist), rest_minutes(crystal))
    if harm.is_out(character):
        scene.tell(character, say("casting.out_of_rest"))
        return roster.acted(scene, character)
    rested = arcanist.rested(crystal)
    gained = rested.reserve - arcanist.reserve or None
    scene.tell(
        character, say("casting.rests", crystal=crystal, unaided=not crystal, gained=gained, reserve=rested.reserve)
    )
    if item:
        character = carrying.less_one(character, item)
        scene.tell(character, say("items.spent", item=item, count=character.items.get(item, 0)))
    return roster.acted(scene, character, arcanist=rested)


def rest_party(scene: Scene, crystal: bool) -> None:
    """With `crystal`, those who carry one use it, and the others meditate for the full time."""
    scene.require_gm()
    players = (one.key for one in scene.things.listed(Character) if one.owner)
    party = [one for key in players if (one := scene.things.peek(Character, key)) and one.arcanist]
    if all(one.encounter or harm.is_out(one) for one in party):
        raise Refusal(
            "No player has an arcanist who is free to rest.",
            "If a fight is on, end it with `/combat end`. Whoever is out needs `/combat heal` first.",
        )
    if crystal and not any(map(carrying.crystal_of, party)):
        raise Refusal(
            "No player's arcanist carries a Flux Crystal.",
            "Leave crystal out to meditate for ten minutes, or add one with `/character item`.",
        )
    for one in party:
        if one.encounter:
            scene.tell(one, say("casting.cannot_rest"))
        elif harm.is_out(one):
            scene.tell(one, say("casting.out_of_rest"))
        else:
            with turns.kept_from_table(scene, one):
                rest(scene, one, crystal and carrying.crystal_of(one) is not None)
