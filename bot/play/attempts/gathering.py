"""Who is in a group, in what order, and what each has pledged."""

import re

from bot.play import roster
from bot.play.attempts import contests, ruling, starting
from bot.play.attempts.ritual import Ritual
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import MAX_MEMBERS, MEMBERS_EACH, Member
from rules.fluxon.moves import BEFORE_CONTACT, Step
from rules.notes import say
from rules.text import fold, suggestion, tidy


def _joiner(ritual: Ritual, name: str | None) -> Character:
    """Whom a Join is for. Once the gathering is over it can only be someone already in."""
    scene, attempt = ritual.scene, ritual.attempt
    character = roster.actor(scene, name, attempt.hidden)
    if not name and not attempt.member(character.key) and attempt.step is not Step.GATHERING:
        own = next((member for member in attempt.members if member.owner == scene.caller.user), None)
        character = ritual.character(own) if own else character
    return _eligible(ritual, character)


def _eligible(ritual: Ritual, character: Character) -> Character:
    scene, attempt = ritual.scene, ritual.attempt
    if attempt.member(character.key):
        return character
    ritual.expect(Step.GATHERING)
    starting.require_free(character)
    starting.enrol(character, attempt.kind, True, 0, (0, 0))
    if attempt.hidden and not character.npc:
        raise Refusal("The table cannot see this ritual, so only NPCs can join it. Start one with hidden: False.")
    if len(attempt.members) >= MAX_MEMBERS:
        raise Refusal(f"A group has at most {MAX_MEMBERS} members, and this one is full. Call another together.")
    if character.owner and sum(member.owner == character.owner for member in attempt.members) >= MEMBERS_EACH:
        raise Refusal(f"A group takes at most {MEMBERS_EACH} of one player's characters. Have one leave first.")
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
    _admit(ritual, _joiner(ritual, name), pledge, points)


def _admit(ritual: Ritual, character: Character, pledge: int | None, points: tuple[int, int]) -> None:
    scene, attempt = ritual.scene, ritual.attempt
    fluxon, earlier = character.as_fluxon(), attempt.member(character.key)
    if any(points) and attempt.step not in BEFORE_CONTACT:
        raise Refusal("Contact is made, so there is no find or grip to spend on. Leave those boxes empty.")
    member = starting.enrol(character, attempt.kind, True, 0, points)
    if earlier:
        member = earlier.but(find_points=points[0], grip_points=points[1])
    ceiling = fluxon.spendable + member.given if pledge is None else pledge
    member = member.promising(ceiling, fluxon)
    if earlier:
        scene.things.put(attempt.with_member(member))
        note = say("attempts.repledges", pledge=member.given + member.pledge, given=member.given or None)
    else:
        ritual.change(members=(*attempt.members, member))
        ritual.enlist(character)
        note = say("attempts.joins", pledge=member.pledge)
    scene.tell(character, note, unseen=attempt.hidden)
    if character.owner and not earlier:
        starting.share_request(ritual, character)
    if ceiling > member.given + member.pledge:
        scene.whisper(character, say("attempts.pledge_cut", balance=fluxon.spendable))
    elif ceiling < member.given:
        scene.whisper(character, say("attempts.pledge_spent", given=member.given))


def _entries(typed: str) -> list[str]:
    return [name for entry in re.split(r"[,;\n]", typed) if (name := tidy(entry))]


def add_npcs(ritual: Ritual, names: str, pledge: int | None) -> None:
    if not (entries := _entries(names)):
        raise Refusal("Name at least one NPC, with commas or new lines between names.")
    if len(entries) > MAX_MEMBERS:
        raise Refusal(f"A group has at most {MAX_MEMBERS} members. Name fewer.")
    for name in entries:
        if not (npcs := [one for one in roster.called(ritual.scene, name) if one.npc]):
            player = roster.named(ritual.scene, name)
            raise Refusal(
                f"{player.name} is a player's character, not an NPC. Their player chooses a pledge with Join."
            )
        _admit(
            ritual, _eligible(ritual, roster.take_part(ritual.scene, npcs[0], ritual.attempt.hidden)), pledge, (0, 0)
        )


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


def _members(ritual: Ritual, typed: str) -> list[Member]:
    """A list of names, panel numbers, runs such as 3-12, and players' names for all of their characters."""
    members = ritual.attempt.members
    names = {fold(member.name) for member in members}
    players = {owner: fold(roster.player_of(ritual.scene, owner)) for owner in {member.owner for member in members}}
    found: list[Member] = []
    for entry in [typed] if fold(typed) in names else _entries(typed):
        run = re.fullmatch(r"(\d{1,3}) ?- ?(\d{1,3})", fold(entry), re.ASCII)
        if fold(entry) in names or not (run or fold(entry) in players.values()):
            found.append(_member(ritual, entry))
        elif run:
            first, last = sorted(members.index(_member(ritual, end)) for end in run.groups())
            found += members[first : last + 1]
        else:
            found += [member for member in members if players[member.owner] == fold(entry)]
    if not found:
        raise Refusal("Name at least one member, with commas between names or panel numbers.")
    return list(dict.fromkeys(found))


def _remove(ritual: Ritual, going: list[Member]) -> None:
    before = ritual.attempt
    if len(going) == len(before.members):
        ruling.withdraw(ritual, say("attempts.deserted"))
        return
    ritual.dismiss(*going)
    if before.leader in going:
        ritual.tell(ritual.characters[0], say("attempts.leads"))


def leave(ritual: Ritual) -> None:
    active = roster.active(ritual.scene)
    own = [
        one for one in ritual.own_members if one.owner == ritual.scene.caller.user or (active and one.key == active.key)
    ]
    if not own:
        raise Refusal("You have no character in this group, so there is nothing to leave.")
    ritual.tell(ritual.character(own[0]), say("attempts.leaves"))
    _remove(ritual, own[:1])


def drop(ritual: Ritual, typed: str) -> None:
    going = _members(ritual, typed)
    ritual.tell(None, say("attempts.dropped", members=[roster.ref(ritual.character(member)) for member in going]))
    _remove(ritual, going)


def _put_first(ritual: Ritual, first: list[Member]) -> None:
    ritual.change(members=tuple(dict.fromkeys((*first, *ritual.attempt.members))))


def reorder(ritual: Ritual, typed: str) -> None:
    """Those listed follow the leader; the rest keep their order after them."""
    _put_first(ritual, [ritual.attempt.leader, *_members(ritual, typed)])
    ritual.tell(None, say("attempts.reordered"))


def hand_lead(ritual: Ritual, typed: str) -> None:
    member = _member(ritual, typed)
    _put_first(ritual, [member])
    ritual.tell(ritual.character(member), say("attempts.leads"))
