"""This module opens an attempt of any kind, and plays the few steps of a random manifestation."""

from bot.play.attempts import asking, contests, wards
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.targets import Choice
from bot.play.core import inbox_items
from bot.play.core.scene import Audience, Scene
from rules.attempts.attempt import Attempt, Member, Request, require_skill
from rules.attempts.steps import Kind, Step
from rules.attempts.wards import WardPlan
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import check
from rules.flux.grip import manifestation_roll
from rules.notes import Note, say


def require_free(character: Character) -> None:
    """Refuse a character who is already in an open attempt."""
    if character.attempt:
        raise Refusal(
            "{character} is already in an attempt. Finish it or withdraw first.",
            character=character.name,
            offer="attempt",
            key=character.attempt,
        )


def enrol(character: Character, kind: Kind, group: bool, pledge: int, points: tuple[int, int]) -> Member:
    """Return a character as a new member, without storing anything.

    Refuse if they lack the skill for that kind of attempt, or the `points` declared for their find and grip.
    """
    fluxon = character.as_fluxon()
    if kind is not Kind.RANDOM:
        require_skill(character.name, fluxon, kind, group)
    member = Member(
        key=character.key, name=character.name, owner=character.owner, find_points=points[0], grip_points=points[1]
    )
    fluxon.spending(sum(points))
    return member.promising(pledge, fluxon)


def _asked(request: Request) -> Note:
    return say("attempts.asked", intent=request.intent, target=request.targets, private=request.private)


def share_request(in_play: AttemptInPlay, character: Character) -> None:
    """Tell a member's player what is asked, if the request is private."""
    request, author = in_play.attempt.request, in_play.attempt.author
    if request.private and (request.intent or request.target):
        if character.owner == author:
            in_play.scene.whisper(character, _asked(request))
        else:
            note = say("attempts.shared", intent=request.intent, target=request.targets)
            in_play.scene.whisper(character, note, quoting=f"u{author}")


def _open(
    scene: Scene, leader: Character, member: Member, kind: Kind, request: Request, **more: object
) -> AttemptInPlay:
    """Store a new attempt with its leader as the only member, and tell of it."""
    require_free(leader)
    scene.require_a_gm()
    hidden = leader.npc and leader.key not in scene.shown
    request = wards.aim(scene, request)
    scene.discreet |= request.private
    attempt = {"key": scene.things.new_key("h" if hidden else "a"), "site": scene.site, "rating": scene.rating, **more}
    attempt |= {"request": request, "author": leader.owner, "members": (member,)}
    in_play = AttemptInPlay(scene, Attempt(kind=kind, hidden=hidden, step=Step.GATHERING, **attempt))
    in_play.enlist(leader)
    shown = Request() if request.private else request
    opening = "group" if in_play.attempt.group else kind
    scene.tell(
        leader,
        say("attempts.opened", opening=opening, intent=shown.intent, target=shown.targets),
        Audience.of(hidden=hidden),
    )
    share_request(in_play, leader)
    return in_play


def add_intent(in_play: AttemptInPlay, intent: str, target: str) -> None:
    """Give an intent to an attempt that was opened without one, and a target too if it has none."""
    scene, attempt, leader = in_play.scene, in_play.attempt, in_play.characters[0]
    request = attempt.request.but(intent=intent)
    if not request.target:
        request = wards.aim(scene, request.but(target=target))
    if not request.intent:
        raise Refusal("The GM needs something to rule on. Say what you want to happen.")
    in_play.change(request=request, author=leader.owner)
    scene.tell(
        leader, say("attempts.intent_added") if request.private else _asked(request), Audience.of(hidden=attempt.hidden)
    )
    for character in {one.owner: one for one in reversed(in_play.characters)}.values():
        share_request(in_play, character)


def require_contest(scene: Scene, challenger: Character, against: str) -> None:
    """Make the checks that would refuse a contest, so that a refusal comes before its form is filled in."""
    require_free(challenger)
    enrol(challenger, Kind.CONTEST, group=False, pledge=0, points=(0, 0))
    contests.chosen(scene, against, challenger)
    scene.require_a_gm()


def manifest(
    scene: Scene,
    leader: Character,
    kind: str,
    request: Request,
    against: str | None,
    points: tuple[int, int],
    pledge: int | None = None,
) -> AttemptInPlay:
    """Open a controlled, group or random manifestation, or a contest, and return it.

    A lone fluxon's contact, or a random manifestation's row, is rolled at once. A group first gathers.
    """
    group = kind == "group"
    if pledge is not None and not group:
        raise Refusal("Only a group pledges points. Choose kind: group, or leave pledge out.")
    if kind == "random":
        if against or any(points):
            raise Refusal("A random manifestation uses your hold: leave out against, find_points and grip_points.")
        member = enrol(leader, Kind.RANDOM, group=False, pledge=0, points=points)
        in_play = _open(scene, leader, member, Kind.RANDOM, request)
        unleash(in_play)
        return in_play
    # A GM may pick a manifestation by its private intent.
    scene.discreet |= bool(against) and scene.is_gm
    what = Kind.CONTEST if against or kind == "contest" else Kind.CONTROLLED
    ceiling = 0
    if group:
        ceiling = leader.as_fluxon().spendable if pledge is None else pledge
    member = enrol(leader, what, group, ceiling, points)
    contest: dict[str, object] = {}
    if what is Kind.CONTEST:
        contested = contests.chosen(scene, against, leader)
        contest = {"manifestation": contested.key, "apart": contests.is_apart(scene, contested)}
    in_play = _open(scene, leader, member, what, request, group=group, **contest)
    if not group:
        asking.alone(in_play, points)
    elif member.pledge < ceiling:
        scene.whisper(leader, say("attempts.pledge_cut", balance=member.pledge))
    return in_play


def ward(
    scene: Scene,
    maker: Character,
    rating: int,
    subjects: str | None,
    thing: str | None,
    hexes: int | None,
    points: tuple[int, int],
) -> AttemptInPlay:
    """Open an attempt to ward people or one object, roll its contact, and return it.

    With no subjects and no object, the maker wards themselves.
    """
    if thing and subjects:
        raise Refusal("A ward covers either people or one object. Give subjects or object, not both.")
    if hexes and not thing:
        raise Refusal("Hexes is the size of an object. Name it with object, or leave hexes out.")
    if thing:
        plan = WardPlan(rating=rating, subjects=(thing,), hexes=hexes or 1, named=scene.things.players_called([thing]))
    else:
        plan = wards.plan_for(scene, rating, wards.subjects_in(scene, subjects or "") or (maker.name,), maker)
    wards.require_room(scene)
    member = enrol(maker, Kind.WARD, group=False, pledge=0, points=points)
    in_play = _open(scene, maker, member, Kind.WARD, Request(ward=plan, private=True))
    unknown = wards.strangers(scene, plan, public=not maker.npc)
    in_play.whisper(maker, say("wards.planned", plan=plan.said, cost=-plan.cost, strangers=unknown))
    asking.alone(in_play, points)
    return in_play


def unleash(in_play: AttemptInPlay) -> None:
    """Spend the fluxon's hold, and roll in secret on the Manifestation Table."""
    scene, character = in_play.scene, in_play.characters[0]
    fluxon = character.as_fluxon()
    fluxon.require_hold(scene.site)
    scene.things.put(character.but(fluxon=fluxon.let_go()))
    roll = manifestation_roll(in_play.attempt.rating, scene.die)
    in_play.roll_secretly(say("attempts.row", row=roll.total), roll=roll)
    row = inbox_items.table(scene, "manifestation").row(roll.total)
    in_play.change_secrets(result=row.said, effects=row.effects)
    in_play.go(Step.UNLEASHED)


def describe(in_play: AttemptInPlay, text: str, modifier: int, choice: Choice) -> None:
    """Tell a GM's description of a random manifestation, apply its effects, and store the modifier to control it."""
    in_play.narrate(text, choice, sustained=True)
    in_play.change_secrets(ruled=True, imprint=modifier)
    in_play.go(Step.DESCRIBED)


def take_control(in_play: AttemptInPlay, points: int) -> None:
    """Spend the points and roll in secret to control a random manifestation.

    Under control it lasts until it is dismissed. After a failure the attempt is over.
    """
    paid = in_play.spend(points, "attempts.reaches")
    roll = check(in_play.scene.die, in_play.situation.mastery_parts(paid))
    in_play.roll_secretly(say("attempts.control_roll"), roll=roll)
    in_play.tell(in_play.characters[0], say("attempts.control", verdict=roll.verdict))
    in_play.change_secrets(backfired=roll.fumble)
    in_play.go(Step.SUSTAINED if roll.success else Step.OVER)


def let_it_run(in_play: AttemptInPlay) -> None:
    """End a random manifestation's attempt with no roll for control.

    The manifestation runs on outside the attempt, so what it laid stays until a GM lifts it.
    """
    in_play.tell(in_play.characters[0], say("attempts.left_to_run"))
    in_play.go(Step.OVER)
