"""Who is in a group, in what order, and what each has pledged."""

import re

from bot.play import roster
from bot.play.attempts import contests, ruling, starting
from bot.play.attempts.ritual import Ritual
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import MAX_MEMBERS, Member, Step
from rules.text import counted, fold, suggestion, tidy


def _joiner(ritual: Ritual, name: str | None) -> Character:
    """Whom a Join is for. Once the gathering is over it can only be someone already in."""
    scene, attempt = ritual.scene, ritual.attempt
    if not attempt.group:
        raise Refusal("That attempt is not a group's. Call one together with /manifest kind: group.")
    character = roster.actor(scene, name, attempt.hidden)
    if not name and not attempt.member(character.key) and attempt.step is not Step.GATHERING:
        own = next((member for member in attempt.members if member.owner == scene.caller.user), None)
        character = ritual.character(own) if own else character
    if attempt.member(character.key):
        return character
    ritual.expect(Step.GATHERING)
    starting.require_free(character)
    starting.enrol(character, attempt.kind, True, 0, (0, 0))
    if attempt.hidden and not character.npc:
        raise Refusal("The table cannot see this ritual, so only NPCs can join it. Start one with hidden: False.")
    if len(attempt.members) >= MAX_MEMBERS:
        raise Refusal(f"A group has at most {MAX_MEMBERS} members, and this one is full. Call another together.")
    if manifestation := ritual.manifestation:
        contests.require_rival(scene, manifestation, character)
    return character


def likely_joiner(ritual: Ritual) -> Character | None:
    """None when the caller must name someone: their active character cannot join, but another might."""
    try:
        return _joiner(ritual, None)
    except Refusal:
        scene = ritual.scene
        if scene.is_gm or (
            ritual.attempt.step is Step.GATHERING and scene.things.count(Character, scene.caller.user) > 1
        ):
            return None
        raise


def join(ritual: Ritual, name: str | None, pledge: int | None, points: tuple[int, int]) -> None:
    """Joining again changes a pledge. No pledge means the whole balance."""
    character, attempt = _joiner(ritual, name), ritual.attempt
    balance = character.as_fluxon().spendable
    member = starting.enrol(character, attempt.kind, True, balance if pledge is None else pledge, points)
    if earlier := attempt.member(character.key):
        ritual.scene.things.put(attempt.with_member(member.but(in_contact=earlier.in_contact)))
    else:
        ritual.change(members=(*attempt.members, member))
        ritual.enlist(character)
    pledged = f"Pledges {counted(member.pledge, 'Flux Point')}."
    ritual.scene.tell(character, "", "Changes their pledge." if earlier else "Joins.", attempt.hidden, detail=pledged)
    if pledge is not None and pledge > balance:
        ritual.scene.whisper(character, "Pledge", f"The balance is {balance:,}, so the pledge is cut to that.")


def _entries(typed: str) -> list[str]:
    return [name for entry in re.split(r"[,;\n]", typed) if (name := tidy(entry))]


def add_npcs(ritual: Ritual, names: str, pledge: int | None) -> None:
    if not (entries := _entries(names)):
        raise Refusal("Name at least one NPC, with commas or new lines between names.")
    if len(entries) > MAX_MEMBERS:
        raise Refusal(f"A group has at most {MAX_MEMBERS} members. Name fewer.")
    for name in entries:
        join(ritual, name, pledge, (0, 0))


def _member(ritual: Ritual, typed: str) -> Member:
    """By name, or by their number on the panel."""
    members, wanted = ritual.attempt.members, fold(typed)
    found = [member for member in members if fold(member.name) == wanted] or [
        member for place, member in enumerate(members, 1) if str(place) == wanted
    ]
    if len(found) > 1:
        raise Refusal(f"Several members are called {found[0].name}. Give their number on the panel instead.")
    if not found:
        hint = suggestion(typed, (member.name for member in members))
        raise Refusal(f"No member is called or numbered {tidy(typed)}.{hint} Check the panel and try again.")
    return found[0]


def _remove(ritual: Ritual, member: Member, text: str) -> None:
    before = ritual.attempt
    ritual.tell(ritual.character(member), "", text)
    if len(before.members) == 1:
        ruling.withdraw(ritual, "Nobody is left.")
        return
    ritual.dismiss(member)
    if member.key == before.leader.key:
        ritual.tell(ritual.characters[0], "", "Takes the lead.")


def leave(ritual: Ritual) -> None:
    scene, members = ritual.scene, ritual.attempt.members
    active = roster.active(scene)
    own = [member for member in members if active and member.key == active.key]
    own += [member for member in members if member.owner == scene.caller.user]
    if not own:
        raise Refusal("You have no character in this group, so there is nothing to leave.")
    _remove(ritual, own[0], "Leaves the group.")


def drop(ritual: Ritual, typed: str) -> None:
    _remove(ritual, _member(ritual, typed), "Is dropped from the group.")


def _put_first(ritual: Ritual, first: list[Member]) -> None:
    ritual.change(members=tuple(dict.fromkeys((*first, *ritual.attempt.members))))


def reorder(ritual: Ritual, typed: str) -> None:
    """Those listed follow the leader; the rest keep their order after them."""
    _put_first(ritual, [ritual.attempt.leader, *(_member(ritual, entry) for entry in _entries(typed))])
    ritual.tell(None, "", "The order of contact changes.")


def hand_lead(ritual: Ritual, typed: str) -> None:
    member = _member(ritual, typed)
    _put_first(ritual, [member])
    ritual.tell(ritual.character(member), "", "Takes the lead.")
