"""Wards in force."""

from bot.play import roster
from bot.play.scene import Scene, Told
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.wards import Ward, WardPlan, names_in
from rules.notes import Note
from rules.text import fingerprint

MAX_WARDS = 1000


def ward_mark(subject: str) -> str:
    """Stands for every ward on someone, so that undo can tell which rolls relied on there being none."""
    return f"on{fingerprint(subject)}"


def require_room(scene: Scene) -> None:
    if scene.things.count(Ward) >= MAX_WARDS:
        raise Refusal(f"A campaign holds at most {MAX_WARDS:,} wards. End some with /gm wards first.")


def confide(scene: Scene, label: str, ward: Ward) -> None:
    """The words are its maker's, even a deleted one's, and are erased with them."""
    scene.told.append(Told(Note(who=ward.maker, label=label, text=ward.plan.text)))


def grant(scene: Scene, subject: str | None, rating: int) -> None:
    scene.require_gm()
    require_room(scene)
    if not subject:
        raise Refusal("Say whom the ward covers: give subject as well as rating.")
    ward = Ward(
        key=scene.things.new_key("g"),
        plan=WardPlan(rating=rating, subjects=names_in(subject), named=roster.meant_by(scene, names_in(subject))),
    )
    confide(scene, "Ward granted", scene.things.put(ward))


def listed(scene: Scene, subject: str | None = None) -> list[Ward]:
    scene.require_gm()
    return [ward for ward in scene.things.all(Ward) if not subject or ward.plan.covers(subject)]


def made_by(scene: Scene, character: Character) -> list[Ward]:
    return [ward for ward in scene.things.all(Ward) if ward.maker == character.key]


def end(scene: Scene, key: str) -> None:
    ward = scene.things.get(Ward, key)
    maker = scene.things.peek(Character, ward.maker) if ward else None
    if ward is None or not scene.controls(maker.owner if maker else 0):
        raise Refusal("You have no such ward in force. See yours with /flux status.")
    scene.things.drop(ward)
    if maker:
        scene.whisper(maker, "Ward ended", ward.plan.text)
    else:
        confide(scene, "Ward ended", ward)


def end_on(scene: Scene, subject: str | None, rating: int | None) -> None:
    if not subject:
        raise Refusal("Say whose wards end: give subject as well as end, or pick one from the menu of /gm wards.")
    wards = [ward for ward in listed(scene, subject) if rating in (None, ward.plan.rating)]
    if not wards:
        raise Refusal("No such ward is in force. List them with /gm wards.")
    for ward in wards:
        end(scene, ward.key)
