"""This module changes who is in a group, in what order, and what each member has pledged."""

import re

from bot.play.attempts import contests, ruling, starting
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core import roster
from bot.play.core.scene import Audience
from rules.attempts.attempt import MAX_MEMBERS, MEMBERS_EACH, Member
from rules.attempts.steps import BEFORE_CONTACT, Step
from rules.base import Refusal
from rules.characters.character import Character
from rules.notes import say
from rules.text import fold, suggestion, tidy


def _joiner(in_play: AttemptInPlay, name: str | None) -> Character:
    """Return the character whom a Join is for. Once the gathering is over, it can only be someone already in."""
    scene, attempt = in_play.scene, in_play.attempt
    character = roster.actor(scene, name, attempt.hidden)
    if not name and not attempt.member(character.key) and attempt.step is not Step.GATHERING:
        own = next((member for member in attempt.members if member.owner == scene.caller.user), None)
        character = in_play.character(own) if own else character
    return _eligible(in_play, character)


def _eligible(in_play: AttemptInPlay, character: Character) -> Character:
    """Return the character if they are a member or may become one, and otherwise refuse."""
    scene, attempt = in_play.scene, in_play.attempt
    if attempt.member(character.key):
        return character
    in_play.expect(Step.GATHERING)
    starting.require_free(character)
    starting.enrol(character, attempt.kind, group=True, pledge=0, points=(0, 0))
    if attempt.hidden and not character.npc:
        raise Refusal("The table cannot see this ritual, so only NPCs can join it. Start one with hidden: False.")
    if len(attempt.members) >= MAX_MEMBERS:
        raise Refusal(
            "A group has at most {max_members} members, and this one is full. Call another together.",
            max_members=MAX_MEMBERS,
        )
    if character.owner and sum(member.owner == character.owner for member in attempt.members) >= MEMBERS_EACH:
        raise Refusal(
            "A group takes at most {members_each} of one player's characters. Have one leave first.",
            members_each=MEMBERS_EACH,
        )
    if manifestation := in_play.manifestation:
        contests.require_rival(scene, manifestation, character)
    return character


def likely_joiner(in_play: AttemptInPlay) -> Character | None:
    """Return the character whom a Join with no name would be for.

    Return None if the caller must name someone, because their active character cannot join but another might.
    """
    try:
        return _joiner(in_play, None)
    except Refusal:
        scene = in_play.scene
        if scene.is_gm or (
            in_play.attempt.step is Step.GATHERING and scene.things.count(Character, scene.caller.user) > 1
        ):
            return None
        raise


def join(in_play: AttemptInPlay, name: str | None, pledge: int | None, points: tuple[int, int]) -> None:
    """Add a character to the group, or change their pledge if they are in it already.

    A pledge of None means their whole balance. `points` are declared for their own find and grip.
    """
    _admit(in_play, _joiner(in_play, name), pledge, points)


def _admit(in_play: AttemptInPlay, character: Character, pledge: int | None, points: tuple[int, int]) -> None:
    """Store an eligible character as a member with that pledge and those contact points, and tell of it."""
    scene, attempt = in_play.scene, in_play.attempt
    fluxon, earlier = character.as_fluxon(), attempt.member(character.key)
    if any(points) and attempt.step not in BEFORE_CONTACT:
        raise Refusal("Contact is made, so there is no find or grip to spend on. Leave those boxes empty.")
    member = starting.enrol(character, attempt.kind, group=True, pledge=0, points=points)
    if earlier:
        member = earlier.but(find_points=points[0], grip_points=points[1])
    ceiling = fluxon.spendable + member.given if pledge is None else pledge
    member = member.promising(ceiling, fluxon)
    if earlier:
        scene.things.put(attempt.with_member(member))
        note = say("attempts.repledges", pledge=member.given + member.pledge, given=member.given or None)
    else:
        in_play.change(members=(*attempt.members, member))
        in_play.enlist(character)
        note = say("attempts.joins", pledge=member.pledge)
    scene.tell(character, note, Audience.of(hidden=attempt.hidden))
    if character.owner and not earlier:
        starting.share_request(in_play, character)
    if ceiling > member.given + member.pledge:
        scene.whisper(character, say("attempts.pledge_cut", balance=fluxon.spendable))
    elif ceiling < member.given:
        scene.whisper(character, say("attempts.pledge_spent", given=member.given))


def _entries(typed: str) -> list[str]:
    names = (tidy(entry) for entry in re.split(r"[,;\n]", typed))
    return [name for name in names if name]


def add_npcs(in_play: AttemptInPlay, names: str, pledge: int | None) -> None:
    """Add each NPC in a typed list to the group, with that pledge or else their whole balance."""
    if not (entries := _entries(names)):
        raise Refusal("Name at least one NPC, with commas or new lines between names.")
    if len(entries) > MAX_MEMBERS:
        raise Refusal("A group has at most {max_members} members. Name fewer.", max_members=MAX_MEMBERS)
    for name in entries:
        if not (npcs := [one for one in roster.called(in_play.scene, name) if one.npc]):
            player = roster.named(in_play.scene, name)
            raise Refusal(
                "{player} is a player's character, not an NPC. Their player chooses a pledge with Join.",
                player=player.name,
            )
        npc = roster.take_part(in_play.scene, npcs[0], in_play.attempt.hidden)
        _admit(in_play, _eligible(in_play, npc), pledge, (0, 0))


def _member(in_play: AttemptInPlay, typed: str) -> Member:
    """Return the member with that name, or with that number on the panel. Refuse if there is not exactly one."""
    members, wanted = in_play.attempt.members, fold(typed)
    found = [member for member in members if fold(member.name) == wanted]
    if not found:
        found = [member for place, member in enumerate(members, 1) if str(place) == wanted]
    if len(found) > 1:
        raise Refusal(
            "Several members are called {found}. Give their number on the panel instead.", found=found[0].name
        )
    if not found:
        hint = suggestion(typed, (member.name for member in members))
        raise Refusal(
            "No member is called or numbered {typed}.{hint} Check the panel and try again.",
            typed=tidy(typed),
            hint=hint,
        )
    return found[0]


def _members(in_play: AttemptInPlay, typed: str) -> list[Member]:
    """Return the members that a typed list means, each once.

    It may hold names, panel numbers, runs such as 3-12, and a player's name for all of their characters.
    """
    members = in_play.attempt.members
    names = {fold(member.name) for member in members}
    players = {owner: fold(roster.player_of(in_play.scene, owner)) for owner in {member.owner for member in members}}
    found: list[Member] = []
    entries = [typed] if fold(typed) in names else _entries(typed)
    for entry in entries:
        run = re.fullmatch(r"(\d{1,3}) ?- ?(\d{1,3})", fold(entry), re.ASCII)
        if fold(entry) in names or not (run or fold(entry) in players.values()):
            found.append(_member(in_play, entry))
        elif run:
            first, last = sorted(members.index(_member(in_play, end)) for end in run.groups())
            found += members[first : last + 1]
        else:
            found += [member for member in members if players[member.owner] == fold(entry)]
    if not found:
        raise Refusal("Name at least one member, with commas between names or panel numbers.")
    return list(dict.fromkeys(found))


def _remove(in_play: AttemptInPlay, going: list[Member]) -> None:
    """Take those members out of the group, or withdraw the attempt if nobody would be left."""
    before = in_play.attempt
    if len(going) == len(before.members):
        ruling.withdraw(in_play, say("attempts.deserted"))
        return
    in_play.dismiss(*going)
    if before.leader in going:
        in_play.tell(in_play.characters[0], say("attempts.leads"))


def leave(in_play: AttemptInPlay) -> None:
    """Take one of the caller's characters out of the group: the active one, if that is a member."""
    active = roster.active(in_play.scene)
    own = [
        one
        for one in in_play.own_members
        if one.owner == in_play.scene.caller.user or (active and one.key == active.key)
    ]
    if not own:
        raise Refusal("You have no character in this group, so there is nothing to leave.")
    in_play.tell(in_play.character(own[0]), say("attempts.leaves"))
    _remove(in_play, own[:1])


def drop(in_play: AttemptInPlay, typed: str) -> None:
    """Take the members in a typed list out of the group."""
    going = _members(in_play, typed)
    in_play.tell(None, say("attempts.dropped", members=[roster.ref(in_play.character(member)) for member in going]))
    _remove(in_play, going)


def _put_first(in_play: AttemptInPlay, first: list[Member]) -> None:
    in_play.change(members=tuple(dict.fromkeys((*first, *in_play.attempt.members))))


def reorder(in_play: AttemptInPlay, typed: str) -> None:
    """Put the members in a typed list straight after the leader. The rest keep their order after them."""
    _put_first(in_play, [in_play.attempt.leader, *_members(in_play, typed)])
    in_play.tell(None, say("attempts.reordered"))


def hand_lead(in_play: AttemptInPlay, typed: str) -> None:
    """Make the member with that name or panel number the leader."""
    member = _member(in_play, typed)
    _put_first(in_play, [member])
    in_play.tell(in_play.character(member), say("attempts.leads"))
