"""This module declares the parts of /character that set one figure at a time, and the form for a fluxon's skills."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from discord import Interaction
from discord.app_commands import Range

from bot.cards.characters import sheet
from bot.cards.core.card import Answer, Blank, Form, Option
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.characters import editing, lifecycle, reporting
from bot.play.core import sizes
from bot.play.core.roster import actor
from bot.play.core.scene import Scene
from bot.play.effects import items
from bot.play.fighters import arming
from bot.play.holdings import counters
from cogs.core.options import CounterValue, Level, Name, Typed, Who, command, on_card
from rules.base import Refusal, given
from rules.characters.character import MAX_COUNT, Character
from rules.characters.counters import MAX_VALUE
from rules.effects.clauses import MAX_RECHARGE
from rules.effects.gear import MAX_LEVEL, MAX_MAGAZINE, MAX_RATE, MAX_REACH, MAX_RELOAD
from rules.figures.stats import Stat
from rules.flux.fluxon import MAX_AFFINITY, Fluxon
from rules.language import later, tr

SkillName = Range[str, 1, 100]

_BEGINNER = Fluxon(awareness=14, mastery=12)
_LUCK = {"luck1": later("Luck"), "luck2": later("Extraordinary Luck"), "luck3": later("Ridiculous Luck")}


def edited(scene: Scene, character: Character, *, whole: bool = False) -> Answer:
    """Finish any command that changes a sheet: check the sheet's size, report the change, and answer with the sheet."""
    sizes.require_room(scene)
    reporting.report(scene)
    return sheet.changed(scene, character, whole)


async def change(it: Interaction, name: str | None, changing: Callable[[Scene, Character], Character]) -> None:
    """Run an action that applies `changing` to the named or active character, and answer with their sheet."""
    await act(it, lambda scene: edited(scene, changing(scene, actor(scene, name))))


def _fluxon_form(scene: Scene, pressed: Pressed) -> Form:
    character = on_card(scene, pressed, current=False)
    fluxon, traits = character.fluxon or _BEGINNER, character.traits
    options = [
        *(
            Option(tr(name), value, tr("+{value} to the roll for Flux Points", value=2 * level), traits.luck == level)
            for level, (value, name) in enumerate(_LUCK.items(), start=1)
        ),
        Option(tr("Unluckiness"), "unlucky", tr("-2 to the roll for Flux Points"), traits.unlucky),
        Option(tr("Flux Resistance"), "resistance", tr("Makes the roll for Flux Points negative"), traits.resistance),
    ]
    if character.fluxon is None:
        options.append(Option(tr("Boost"), "boost", tr("Half as many Flux Points again, for 5 character points")))
    return Form(
        tr("Flux skills and traits") if character.fluxon else tr("Become a fluxon: this rolls Flux Points"),
        (
            Blank("awareness", tr("Awareness, to find the Flux"), str(fluxon.awareness or "")),
            Blank("mastery", tr("Mastery (at most Awareness - 2)"), str(fluxon.mastery or "")),
            Blank("affinity", tr("Affinity (0 to 3)"), str(fluxon.affinity)),
            Blank("charisma", tr("Levels of Charisma"), str(traits.charisma)),
            Blank("traits", tr("Traits"), placeholder=tr("Any that they have"), options=tuple(options), many=True),
        ),
    )


@on("fluxon", _fluxon_form)
def _become_fluxon(scene: Scene, pressed: Pressed) -> Answer:
    character, picked = on_card(scene, pressed, current=False), pressed.picked("traits")
    skills = {name: pressed.number(name, 0, 1000) or None for name in ("awareness", "mastery")}
    skills["affinity"] = pressed.number("affinity", 0, MAX_AFFINITY)
    if not skills["awareness"] and not skills["affinity"]:
        raise Refusal("With no Awareness and no Affinity they could never find the Flux. Correct it.")
    luck = [level for level, value in enumerate(_LUCK, start=1) if value in picked]
    if len(luck) > 1:
        raise Refusal("Choose one level of Luck. Correct it.")
    traits = {"luck": sum(luck), "charisma": pressed.number("charisma", 0, 100)}
    traits |= {name: name in picked for name in ("unlucky", "resistance")}
    changed = {name: level for name, level in traits.items() if level != getattr(character.traits, name)}
    return edited(scene, lifecycle.set_fluxon(scene, character, skills, changed, "boost" in picked, None))


class FigureCommands:
    """This class adds the commands for skills, attributes, attacks, gear and the like to /character."""

    @command(
        "skill",
        "Add, change or remove a skill, a GURPS spell or a self-control roll",
        name=("The skill", editing.levels),
        level="Its level; 0 removes it",
        psi="It is a Flux-psi skill; guessed from the name if left out",
        kind="What a new one is; a skill if left out",
        based_on="Its attribute, for rolls such as Per-based Stealth",
    )
    async def skill(
        self,
        it: Interaction,
        name: SkillName,
        level: Level,
        psi: bool | None = None,
        character: Who = None,
        kind: editing.Kind | None = None,
        based_on: Literal["ST", "DX", "IQ", "HT", "Will", "Per"] | None = None,
    ) -> None:
        await change(it, character, lambda s, one: lifecycle.set_skill(s, one, name, level, psi, kind, based_on))

    @command(
        "attribute",
        "Set a GURPS figure: ST, Dodge, DR, DR skull, Injury Tolerance, swing and the like",
        name=("Which figure; you may invent one", editing.attributes),
        value="A number; dice for thrust and swing; 12/5 for a split DR; none removes it",
    )
    async def attribute(self, it: Interaction, name: Name, value: Name, character: Who = None) -> None:
        await change(it, character, lambda scene, one: editing.set_attribute(scene, one, name, value))

    @command(
        "attack",
        "Add, change or remove an attack",
        name=("The attack, or a weapon in the codex", editing.attacks),
        damage="Such as 2d+1 cut, sw+1 cut or 1d12",
        level="GURPS: the level that it is rolled against",
        stat="Arcanotech: the stat added to 1d20",
        defended_by="Arcanotech: the target's stat; the same one if left out",
        resist="Arcanotech: RMEC, RRAD or RINT, or two of them; RMEC if left out",
        ranged="It cannot be parried, and cover counts against it",
        parry="GURPS: the Parry that it gives; 0 for none",
        remove="Take it off the sheet",
        accuracy="GURPS: Acc, the bonus for aiming",
        range="GURPS: yards for half damage and the farthest, such as 100/1500; none removes it",
        rate="GURPS: the most shots in one attack",
        recoil="GURPS: the margin that each further hit of a burst takes",
        bulk="GURPS: the penalty for shooting on the move, such as -4",
        magazine="How many shots it holds; 0 if they are not counted",
        reload="How many turns it takes to reload (1)",
        fencing="GURPS: its Parry is a fencer's, as a rapier's is",
        recharge="How many turns it is unusable after an attack; 0 for none",
        reach="Melee: the most yards at which it strikes on a map (1)",
    )
    async def attack(
        self,
        it: Interaction,
        name: SkillName,
        damage: Typed | None = None,
        level: Level | None = None,
        stat: Stat | None = None,
        defended_by: Stat | None = None,
        resist: Name | None = None,
        ranged: bool | None = None,
        parry: Level | None = None,
        remove: bool = False,
        character: Who = None,
        accuracy: Level | None = None,
        range: Name | None = None,  # noqa: A002
        rate: Range[int, 1, MAX_RATE] | None = None,
        recoil: Level | None = None,
        bulk: Range[int, -MAX_LEVEL, MAX_LEVEL] | None = None,
        magazine: Range[int, 0, MAX_MAGAZINE] | None = None,
        reload: Range[int, 1, MAX_RELOAD] | None = None,
        fencing: bool | None = None,
        recharge: Range[int, 0, MAX_RECHARGE] | None = None,
        reach: Range[int, 1, MAX_REACH] | None = None,
    ) -> None:
        fields = given(damage=damage, level=level, stat=stat, defended_by=defended_by, recharge=recharge, reach=reach)
        fields |= given(resist=resist, ranged=ranged, parry=parry, fencing=fencing, magazine=magazine, reload=reload)
        fields |= given(accuracy=accuracy, range=range, rate=rate, recoil=recoil, bulk=bulk and -abs(bulk))

        def work(scene: Scene, one: Character) -> Character:
            if remove and fields:
                raise Refusal("To remove an attack, give only its name and remove. To change it, leave remove out.")
            return editing.remove_attack(scene, one, name) if remove else editing.set_attack(scene, one, name, fields)

        kind = arming.Change.REMOVE_ATTACK if remove else arming.Change.SET_ATTACK
        await act(it, lambda scene: edited(scene, arming.arm(scene, character, name, kind, work)))

    @command(
        "gear",
        "Take one of the codex's weapons, armours or feats, or put it down",
        name=("The weapon, armour or feat", editing.gear),
        remove="Put it down",
    )
    async def gear(self, it: Interaction, name: Name, remove: bool = False, character: Who = None) -> None:
        work = partial(editing.drop if remove else editing.carry, name=name)
        await act(it, lambda scene: edited(scene, arming.arm(scene, character, name, arming.Change.GEAR, work)))

    @command(
        "roll",
        "Save a roll under a name that /roll then takes",
        name=("What to call it", editing.saved_rolls),
        what="Anything that /roll takes; left out, the saved roll is removed",
    )
    async def roll(self, it: Interaction, name: Name, what: Typed | None = None, character: Who = None) -> None:
        await change(it, character, lambda scene, one: editing.save_roll(scene, one, name, what))

    @command(
        "item",
        "Set how many of an item are carried",
        name=("The item", items.to_carry),
        count="How many in all (default: 1); 0 removes it",
    )
    async def item(
        self, it: Interaction, name: Name, count: Range[int, 0, MAX_COUNT] = 1, character: Who = None
    ) -> None:
        await change(it, character, lambda scene, one: items.set_count(scene, one, name, count))

    @command(
        "counter",
        "Keep a named number, such as credits, character points or charges",
        name=("The counter; a new name makes one", counters.own),
        change="Added to it; negative takes away",
        value="Set it to this instead",
        max="The most that it holds; 0 for no maximum",
        remove="Take it off the sheet",
    )
    async def counter(
        self,
        it: Interaction,
        name: Name,
        change: CounterValue | None = None,
        value: CounterValue | None = None,
        max: Range[int, 0, MAX_VALUE] | None = None,  # noqa: A002
        remove: bool = False,
        character: Who = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            one = actor(scene, character)
            if not remove:
                return edited(scene, counters.edit(scene, one, name, change, value, max))
            if given(change=change, value=value, max=max):
                raise Refusal("To remove a counter, give only its name and remove. To change it, leave remove out.")
            return edited(scene, counters.remove(scene, one, name))

        await act(it, work)
