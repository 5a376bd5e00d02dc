"""Opening an attempt of any kind."""

from bot.play import roster, wards
from bot.play.attempts import contact, contests, wild
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import Attempt, Kind, Member, Request, Step, require_skill
from rules.fluxon.wards import WardPlan, names_in
from rules.text import fold

_OPENINGS = {
    Kind.CONTROLLED: "Reaches for the Matrix.",
    Kind.WARD: "Begins to raise a ward.",
    Kind.CONTEST: "Reaches out to contest a manifestation.",
    Kind.RANDOM: "Lets the Flux loose.",
}
_SELF = ("me", "self", "myself")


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
        key=character.key,
        name=character.name,
        owner=character.owner,
        pledge=pledge,
        find_points=points[0],
        grip_points=points[1],
    )
    fluxon.spending(sum(points))
    return member.but(pledge=member.pledged(fluxon))


def _open(scene: Scene, leader: Character, member: Member, kind: Kind, request: Request, **more: object) -> Ritual:
    require_free(leader)
    scene.require_a_gm()
    hidden = leader.npc and leader.key not in scene.shown
    scene.discreet |= request.private
    request = request.but(named=roster.meant_by(scene, (request.target, *names_in(request.target))))
    attempt = {"key": scene.things.new_key("h" if hidden else "a"), "site": scene.site, "rating": scene.rating, **more}
    attempt |= {"request": request, "author": leader.owner, "members": (member,)}
    ritual = Ritual(scene, Attempt(kind=kind, hidden=hidden, step=Step.GATHERING, **attempt))
    ritual.enlist(leader)
    scene.tell(leader, "", "Calls a group together." if ritual.attempt.group else _OPENINGS[kind], hidden)
    return ritual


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
        plan = WardPlan(rating=rating, subjects=(thing,), hexes=hexes or 1)
    else:
        people = {
            fold(name): name
            for typed in names_in(subjects or "") or (maker.name,)
            for name in [maker.name if fold(typed) in _SELF else typed]
        }
        plan = WardPlan(rating=rating, subjects=tuple(people.values()), includes_maker=fold(maker.name) in people)
    wards.require_room(scene)
    plan = plan.but(named=roster.meant_by(scene, plan.subjects))
    ritual = _open(scene, maker, enrol(maker, Kind.WARD, False, 0, points), Kind.WARD, Request(ward=plan, private=True))
    ritual.whisper(maker, "Ward", f"{plan.text}. The ward roll will be at -{plan.cost:,}.")
    contact.alone(ritual, points)
    return ritual
