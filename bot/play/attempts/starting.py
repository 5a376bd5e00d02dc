"""Opening an attempt of any kind."""

from bot.play import roster, wards
from bot.play.attempts import contact, contests, wild
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import Attempt, Kind, Member, Request, Step, require_skill
from rules.fluxon.wards import WardPlan
from rules.notes import Note, say


def require_free(character: Character) -> None:
    if character.attempt:
        raise Refusal(
            f"{character.name} is already in an attempt. Finish it or withdraw first.", "attempt", character.attempt
        )


def enrol(character: Character, kind: Kind, group: bool, pledge: int, points: tuple[int, int]) -> Member:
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


def share_request(ritual: Ritual, character: Character) -> None:
    """Tell a member what is asked in private."""
    request, author = ritual.attempt.request, ritual.attempt.author
    if request.private and (request.intent or request.target):
        if character.owner == author:
            ritual.scene.whisper(character, _asked(request))
        else:
            note = say("attempts.shared", intent=request.intent, target=request.targets)
            ritual.scene.whisper(character, note, quoting=f"u{author}")


def _open(scene: Scene, leader: Character, member: Member, kind: Kind, request: Request, **more: object) -> Ritual:
    require_free(leader)
    scene.require_a_gm()
    hidden, request = leader.npc and leader.key not in scene.shown, wards.aim(scene, request)
    scene.discreet |= request.private
    attempt = {"key": scene.things.new_key("h" if hidden else "a"), "site": scene.site, "rating": scene.rating, **more}
    attempt |= {"request": request, "author": leader.owner, "members": (member,)}
    ritual = Ritual(scene, Attempt(kind=kind, hidden=hidden, step=Step.GATHERING, **attempt))
    ritual.enlist(leader)
    shown, opening = Request() if request.private else request, "group" if ritual.attempt.group else kind
    scene.tell(
        leader, say("attempts.opened", opening=opening, intent=shown.intent, target=shown.targets), unseen=hidden
    )
    share_request(ritual, leader)
    return ritual


def add_intent(ritual: Ritual, intent: str, target: str) -> None:
    scene, attempt, leader = ritual.scene, ritual.attempt, ritual.characters[0]
    request = attempt.request.but(intent=intent)
    request = request if request.target else wards.aim(scene, request.but(target=target))
    if not request.intent:
        raise Refusal("The GM needs something to rule on. Say what you want to happen.")
    ritual.change(request=request, author=leader.owner)
    scene.tell(leader, say("attempts.intent_added") if request.private else _asked(request), unseen=attempt.hidden)
    for character in {one.owner: one for one in reversed(ritual.characters)}.values():
        share_request(ritual, character)


def require_contest(scene: Scene, challenger: Character, against: str) -> None:
    """All that would refuse a contest, for before its form is filled in."""
    require_free(challenger)
    enrol(challenger, Kind.CONTEST, False, 0, (0, 0))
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
) -> Ritual:
    group = kind == "group"
    if pledge is not None and not group:
        raise Refusal("Only a group pledges points. Choose kind: group, or leave pledge out.")
    if kind == "random":
        if against or any(points):
            raise Refusal("A random manifestation uses your hold: leave out against, find_points and grip_points.")
        ritual = _open(scene, leader, enrol(leader, Kind.RANDOM, False, 0, points), Kind.RANDOM, request)
        wild.unleash(ritual)
        return ritual
    # A GM may pick a manifestation by its private intent.
    scene.discreet |= bool(against) and scene.is_gm
    what = Kind.CONTEST if against or kind == "contest" else Kind.CONTROLLED
    ceiling = (leader.as_fluxon().spendable if pledge is None else pledge) if group else 0
    member = enrol(leader, what, group, ceiling, points)
    contested = contests.chosen(scene, against, leader).key if what is Kind.CONTEST else ""
    ritual = _open(scene, leader, member, what, request, group=group, manifestation=contested)
    if not group:
        contact.alone(ritual, points)
    elif member.pledge < ceiling:
        scene.whisper(leader, say("attempts.pledge_cut", balance=member.pledge))
    return ritual


def ward(
    scene: Scene,
    maker: Character,
    rating: int,
    subjects: str | None,
    thing: str | None,
    hexes: int | None,
    points: tuple[int, int],
) -> Ritual:
    if thing and subjects:
        raise Refusal("A ward covers either people or one object. Give subjects or object, not both.")
    if hexes and not thing:
        raise Refusal("Hexes is the size of an object. Name it with object, or leave hexes out.")
    if thing:
        plan = WardPlan(rating=rating, subjects=(thing,), hexes=hexes or 1, named=roster.meant_by(scene, [thing]))
    else:
        plan = wards.plan_for(scene, rating, wards.subjects_in(scene, subjects or "") or (maker.name,), maker)
    wards.require_room(scene)
    ritual = _open(scene, maker, enrol(maker, Kind.WARD, False, 0, points), Kind.WARD, Request(ward=plan, private=True))
    unknown = wards.strangers(scene, plan, public=not maker.npc)
    ritual.whisper(maker, say("wards.planned", plan=plan.said, cost=-plan.cost, strangers=unknown))
    contact.alone(ritual, points)
    return ritual
