"""Drawing Power, using it, and letting go."""

from bot.play import omens, roster
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.fluxon import channelling as rules
from rules.fluxon.fluxon import Channelling
from rules.text import counted, match, suggestion, tidy


def channel(scene: Scene, character: Character, extra: int) -> Character:
    fluxon = character.as_fluxon()
    drawn, power, duration = rules.channel(fluxon, scene.site, scene.rating, extra, scene.die)
    seen = scene.tell(character, "Power", "The Flux pours in.", roll=power).public
    penalty = f"Skill rolls are at {drawn.penalty}" if drawn.penalty else "Skill rolls take no penalty"
    scene.tell(
        character,
        "Duration",
        unseen=True,
        roll=duration,
        detail=f"Power {drawn.power} for {counted(drawn.duration, 'turn')}. {penalty}. {drawn.risk.text}",
    )
    return roster.acted(scene, character, fluxon=fluxon.let_go().but(channelling=drawn.but(unseen=not seen)))


def use(scene: Scene, character: Character, skill: str, effort: bool, modifier: int) -> Character:
    fluxon = character.as_fluxon()
    if not rules.can_be_copied(skill):
        raise Refusal("The Flux cannot copy Telepathy or ESP. Use another Flux-psi skill.")
    if (drawn := fluxon.channelling) is None:
        raise Refusal(f"{character.name} has no Power to use. Take a hold, then draw some with /flux channel.")
    name = match(skill, character.psi) or match(f"Flux-{skill}", character.psi)
    if name is None or name not in character.skills:
        raise Refusal(
            f"{character.name} has no Flux-psi skill called {tidy(skill)}, and they have no default."
            f"{suggestion(skill, character.psi)} Add it with /character skill and psi set."
        )
    roll, backlash = rules.use(drawn, (name, character.skills[name]), effort, modifier, scene.die)
    scene.tell(character, name, "With extra effort." if effort else "", roll=roll, detail=f"At Power {drawn.power}.")
    if backlash:
        omens.failure(scene, character, drawn.rating, fluxon.debt)
    return roster.acted(scene, character)


def stop(scene: Scene, character: Character, drawn: Channelling, why: str, unseen: bool | None) -> Character:
    """However channelling ends, it costs a Will roll."""
    fluxon, roll = rules.release(character.as_fluxon(), drawn, character.will, scene.now, scene.die)
    owed = "two quirks, or one troublesome one" if roll.fumble else "one quirk"
    outcome = "It leaves no mark." if roll.success else f"It leaves {owed}, for the GM to name."
    told = scene.tell(character, "Will", f"{why} {outcome}", unseen, roll=roll)
    if not roll.success:
        omens.leave(scene, "quirk", told.note, told.public is None, severe=roll.fumble)
    return character.but(fluxon=fluxon)


def release(scene: Scene, character: Character) -> Character:
    fluxon = character.as_fluxon()
    if fluxon.channelling:
        character = stop(scene, character, fluxon.channelling, "Lets the Power go.", None)
    elif fluxon.hold or fluxon.find:
        scene.tell(character, "Release", "Lets go of the Flux.")
    else:
        raise Refusal(f"{character.name} has nothing to let go of. Start with /flux find.")
    return roster.acted(scene, character, fluxon=character.as_fluxon().let_go())


def end_turn(scene: Scene, character: Character) -> Character:
    if character.fluxon is None or (drawn := character.fluxon.channelling) is None:
        return character
    left, roll = rules.end_turn(character.fluxon, drawn, scene.die)
    if roll:
        detail = f"Another {counted(drawn.duration, 'turn')} at Power {drawn.power}." if left else ""
        text = "The Power holds." if left else "The Power runs out."
        scene.tell(character, "Renewal", text, drawn.unseen, roll=roll, detail=detail)
    if left is None:
        return stop(scene, character, drawn, "The channelling ends.", drawn.unseen)
    return character.but(fluxon=character.fluxon.but(channelling=left))
