"""Time play on a battle map, up to the limits, and see what it costs other servers. TOMB gives the sample's path."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import NamedTuple, TypeVar

from PIL import Image

from benchmarks import long_game, map_shapes
from benchmarks.costly_actions import PLAYER, TOUGH, add
from benchmarks.map_shapes import Shape
from benchmarks.report import Report, ms
from benchmarks.seeding import seeding
from benchmarks.stage import Failed
from benchmarks.watch import Watch, megabytes, watching
from bot.cards.core.map_view import DoorView, MapView, Token
from bot.chat.delivery.pictures import MAP_FILE
from bot.chat.maps import painting
from bot.chat.maps.crop import Crop
from bot.chat.maps.ground import ground_of
from bot.chat.maps.scenery import scenery_of
from bot.files.formats.upload import load_json
from bot.files.maps.uvtt import read_uvtt
from bot.play.combat import joining, placing, turns
from bot.play.combat.entering import Spot
from bot.play.core import roster
from bot.play.core.scene import Caller, Scene
from bot.play.fighters import fields
from bot.play.maps import setting
from bot.store.disk.directory import DataDirectory
from bot.store.things import Things
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.effects.gear import Attack
from rules.maps.battle_map import BattleMap
from rules.maps.board import STRAIGHT, Board, Layout
from rules.maps.cells import Cell
from rules.maps.terrain import Terrain, terrain_of
from rules.maps.ways import cells_round, ways_from
from tests.hosting.guild import buttons

T = TypeVar("T")

TIMES_THE_ENCODING, ON_THE_TOMB, AT_THE_LIMITS, ROLL = 5, 0.1, 1, 0.25
CELL_PIXELS, TOKENS, DRAWINGS = 40, 12, 21
PLAYERS, NPCS = 5, 45
MOVES = 5
MAPS_PLAYED, MAPS_THAT_FILL_THE_CACHES, MOST_GROWTH = 12, 6, 120
"""Over the maps that follow those that fill the caches, the bot may grow by this many megabytes.

The allocator alone moves its size by about 100. With no bound, those maps' decoded pictures would add 138.
"""

FIRST, MOVE, UPLOAD = "First `/move` after a start", "`/move`", "`/map set` with the file"
CLUB = Attack(name="Club", damage="1d cr", level=14)


def _read(shape: Shape) -> BattleMap:
    return read_uvtt(load_json(shape.file.decode()), None, None, [])


# Drawing


def _whole_view(battle_map: BattleMap, start: Cell) -> MapView:
    """Return all of a map as the table sees it, once the party has explored the half that is nearest to the start."""
    doors = ["open"] * len(battle_map.doors)
    terrain = Terrain(battle_map, Layout(map_key="", width=battle_map.width, height=battle_map.height, doors=doors))
    cells = list(cells_round(terrain, start))
    tokens = (
        Token(cell, f"g{number}", "enemy" if number % 2 else "party", "hurt", is_up=not number)
        for number, cell in enumerate(cells[: 3 * TOKENS : 3])
    )
    return MapView(
        map_key=battle_map.key,
        top_left=Cell(0, 0),
        bottom_right=Cell(battle_map.width - 1, battle_map.height - 1),
        known=frozenset(cells[: len(cells) // 2]),
        in_sight=terrain.seen_from(cells[0]),
        doors=tuple(DoorView(door.line, "shut") for door in battle_map.doors),
        tokens=tuple(tokens),
        walkable=frozenset(ways_from(terrain, cells[0], most=5 * STRAIGHT).costs),
    )


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def _time_drawing(report: Report, name: str, shape: Shape) -> None:
    battle_map = _read(shape)
    view, ground = _whole_view(battle_map, shape.start), ground_of(battle_map)
    picture = painting.painted(view, ground)
    if Crop.of(view, ground.width, ground.height).cell_pixels != CELL_PIXELS:
        raise Failed(f"the map is not drawn at {CELL_PIXELS} pixels a cell")
    wanted = painting.encoded(picture)

    def draw() -> None:
        if painting.jpeg(view, ground) != wanted:
            raise Failed("the same view gave another picture")

    laps = []
    for _ in range(DRAWINGS):
        scenery_of.cache_clear()
        laps.append((_seconds(draw), _seconds(draw), _seconds(lambda: painting.encoded(picture))))
    first, again, encoding = map(median, zip(*laps, strict=True))
    report.table(
        (f"{name}, whole, at {picture.width} × {picture.height} pixels", "Took", "Ratio"),
        (
            (what, ms(seconds), f"{seconds / encoding:.1f}")
            for what, seconds in (
                ("Encoding the JPEG alone", encoding),
                ("Drawing and encoding it, from the decoded map", first),
                ("The same, with its floor and walls cached", again),
            )
        ),
    )
    report.target(
        f"{name} is drawn in at most {TIMES_THE_ENCODING} times its encoding",
        f"{first / encoding:.1f}",
        first <= TIMES_THE_ENCODING * encoding,
    )


# Playing


def _seed(scene: Scene, shape: Shape, npcs: int) -> None:
    """Begin a fight in which the players stand round the start, and every NPC has a way to them and is out of reach."""
    field = setting.give(scene, setting.NewMap(battle_map=_read(shape)))
    key, layout = field.encounter.key, field.layout.but(solid=shape.solid)
    placing.change_board(scene, key, layout=layout)
    terrain = fields.terrain(scene, layout)
    start = next(cell for cell in cells_round(terrain, shape.start) if terrain.steps_from(cell))
    costs = ways_from(terrain, start).costs
    party = list(costs)[:PLAYERS]
    out_of_reach = [cell for cell, cost in costs.items() if cost > costs[party[-1]] + 4 * STRAIGHT]
    spacing = min(6, len(out_of_reach) // npcs)
    in_sight = frozenset().union(*map(terrain.seen_from, party))
    for number, cell in enumerate((*party, *out_of_reach[::spacing][:npcs])):
        is_npc = number >= PLAYERS
        name, owner = (f"Orc {number}", 0) if is_npc else (f"Hero {number}", PLAYER + number)
        character = add(scene, name, owner, attacks=[CLUB], **TOUGH | {"attributes": {"Dodge": 8}})
        spot = Spot(cell, unseen=is_npc and cell not in in_sight)
        character = roster.take_part(scene, character, hidden=spot.unseen)
        joining.join(scene, scene.things.need(Encounter, key), character, 100 - number, spot=spot)
    turns.advance(scene, scene.things.need(Encounter, key))


class Taken(NamedTuple):
    seconds: float
    """This runs from the command to the arrival of its picture."""
    roll: float
    """This is the longest that another server's /roll waited meanwhile."""


class Game:
    """A Game sends one server's commands, and reads its file to check what they did."""

    def __init__(self, watch: Watch) -> None:
        self.watch, self.guild = watch, watch.guilds[0]
        self.taken: dict[str, list[Taken]] = {}
        self._stood_on: set[Cell] = set()

    def _stored(self, read: Callable[[Things], T]) -> T:
        with closing(sqlite3.connect(self.watch.data.file(self.guild.id))) as db:
            return read(Things(db, 1))

    @property
    def fight(self) -> Encounter:
        return self._stored(lambda things: things.all(Encounter)[0])

    @property
    def board(self) -> Board:
        board = self.fight.board
        assert board
        return board

    def _characters(self) -> dict[str, Character]:
        return {one.key: one for one in self._stored(lambda things: things.all(Character))}

    def _terrain(self) -> Terrain:
        layout = self.board.layout
        return terrain_of(layout, lambda: self._stored(lambda things: things.need(BattleMap, layout.map_key)))

    async def _time(self, what: str, who: int, command: str, *, pictures: int = 1, **options: object) -> None:
        """Send a command, confirm it if it asks, and wait for that many pictures of the map."""
        server, payload = self.watch.server, self.guild.command(who, command, **options)
        earlier, laps = len(server.requests), []

        def drawn() -> list[bytes]:
            return [one.files[MAP_FILE] for one in server.requests[earlier:] if MAP_FILE in one.files]

        async def work() -> None:
            sent = await server.deliver(payload)
            try:
                if command == "map set":
                    await server.until(lambda: "Replace" in sent.text or "⚠️" in sent.text)
                    await server.deliver(self.guild.click(who, sent.message, buttons(sent.message)["Confirm"]))
                await server.until(lambda: len(drawn()) >= pictures or "⚠️" in sent.text)
            except TimeoutError:
                raise Failed(f"{what} lacks a picture: {sent.text}") from None
            laps.append(perf_counter() - sent.sent_at)
            if "⚠️" in sent.text:
                raise Failed(f"{what}: {sent.text}")

        cost = await self.watch.cost(work())
        for picture in drawn():
            Image.open(BytesIO(picture), formats=["JPEG"]).load()
        self.taken.setdefault(what, []).append(Taken(laps[0], cost.roll))

    async def let_the_bot_defend(self) -> None:
        """Have the bot roll the defences, so that a volley is one whole action. This reads nothing of the map."""
        await self.guild.ok(long_game.GM, "campaign rules", defences="best")

    async def walk(self, steps: int, what: str = MOVE) -> None:
        """Let whoever is up step to cells from which nobody has looked yet, and pass the turn when they have none."""
        terrain = self._terrain()
        while steps:
            up, board = self._characters()[self.fight.current], self.board
            if up.npc:
                raise Failed("the players have no new cell to go to")
            self._stood_on.update(board.cells.values())
            here = board.cells[up.key]
            near = ways_from(terrain, here, within=terrain.seen_from(here), most=5 * STRAIGHT - board.stride.cost).costs
            goal = next((cell for cell in near if cell not in self._stood_on), None)
            if goal is None:
                await self.guild.ok(long_game.GM, "combat next")
                continue
            await self._time(what, up.owner, "move", to=goal.name)
            if self.board.cells[up.key] != goal or not terrain.seen_from(here) <= self.board.remembered.cells:
                raise Failed(f"{up.name} did not go to {goal.name}, or forgot what they saw")
            steps -= 1

    async def put(self, player: int, near: Cell) -> None:
        """Have the GM put a player on the floor at or beside a cell."""
        cell = next(one for one in cells_round(self._terrain(), near) if one not in self.board.cells.values())
        await self._time("A GM's `/move`", long_game.GM, "move", character=f"Hero {player}", to=cell.name)
        if self.board.cells[self.fight.keys[player]] != cell:
            raise Failed(f"nobody was put at {cell.name}")

    async def open_door(self, near: Cell) -> None:
        before = self.board.layout.doors
        await self._time("`/map door`", long_game.GM, "map door", at=near.name)
        if self.board.layout.doors == before:
            raise Failed("no door moved")

    async def build_wall(self) -> None:
        board = self.board
        cell = next(Cell(x, 0) for x in range(9) if Cell(x, 0) not in {*board.layout.solid, *board.cells.values()})
        # The table gets a picture too, if the party sees the cell.
        is_seen = any(cell in self._terrain().seen_from(board.cells[key]) for key in self.fight.keys[:PLAYERS])
        await self._time("`/map wall`", long_game.GM, "map wall", pictures=1 + is_seen, cells=cell.name)
        if cell not in self.board.layout.solid:
            raise Failed(f"{cell.name} is not solid")

    def _hit_points(self) -> dict[str, int]:
        return {key: one.hp for key, one in self._characters().items()}

    async def burst(self) -> None:
        """Set off a burst that is wider than the map, beside the party."""
        board, before = self.board, self._hit_points()
        centre = board.cells[self.fight.keys[0]]
        await self._time("A burst", long_game.GM, "gm apply", effects="burst 100; hurt 1", targets=centre.name)
        reached = self._terrain().seen_from(centre)
        if self._hit_points() != {key: hp - (board.cells[key] in reached) for key, hp in before.items()}:
            raise Failed("the burst did not hurt exactly those with a clear line to it")

    async def pass_to_npcs(self) -> None:
        while self.fight.current in self.fight.keys[:PLAYERS]:
            await self.guild.ok(long_game.GM, "combat next")

    async def volley(self) -> None:
        await self.pass_to_npcs()
        keys, before, terrain = self.fight.keys, self.board.cells, self._terrain()
        beside_a_player = {cell for key in keys[:PLAYERS] for cell in terrain.steps_from(before[key])}
        await self._time("A volley", long_game.GM, "combat volley")
        after = self.board.cells
        if stayed := [
            key for key in keys[PLAYERS:] if after[key] == before[key] and before[key] not in beside_a_player
        ]:
            raise Failed(f"{len(stayed)} NPCs who were out of reach did not walk")

    async def upload(self, shape: Shape) -> None:
        """Replace the map in mid-fight, which shows it to both the GM and the table."""
        before = self.board.layout.map_key
        await self._time(UPLOAD, long_game.GM, "map set", pictures=2, file=("map.dd2vtt", shape.file))
        if self.board.layout.map_key == before:
            raise Failed("the map was not replaced")


def _seeded(folder: Path, shape: Shape, npcs: int) -> Path:
    with seeding(folder, Caller(1, long_game.GM, "gm", (long_game.CHANNEL,), manager=True)) as seeder:
        seeder.act(seeder.gm, "seed", lambda scene: _seed(scene, shape, npcs))
    return DataDirectory(folder).file(1)


async def _play(folder: Path, shape: Shape, npcs: int) -> dict[str, list[Taken]]:
    """Play on a stored map in a new process, and then upload another, of which nothing is cached."""
    async with watching(folder, _seeded(folder, shape, npcs)) as watch:
        game = Game(watch)
        await game.let_the_bot_defend()
        await game.walk(1, FIRST)
        await game.walk(MOVES)
        await game.open_door(shape.start)
        await game.build_wall()
        await game.burst()
        await game.volley()
        await game.upload(shape.with_one_wall_less())
        return game.taken


async def _fill_caches(folder: Path) -> tuple[list[float], float]:
    """Return the bot's megabytes when idle and after play on each of many maps, and the slowest /roll meanwhile.

    The maps are open fields, since their views and ways hold the most cells.
    """
    async with watching(folder, _seeded(folder, map_shapes.open_field(Random(0)), NPCS)) as watch:
        game, sizes = Game(watch), [megabytes(watch.pid, "VmRSS")]
        await game.let_the_bot_defend()
        for number in range(1, MAPS_PLAYED + 1):
            await game.upload(map_shapes.open_field(Random(number)))
            # The party flees, so that the NPCs have to find their ways to it again.
            for player in range(PLAYERS):
                await game.put(player, Cell(10 + player, 10 if number % 2 else 90))
            await game.volley()
            sizes.append(megabytes(watch.pid, "VmRSS"))
        return sizes, max(one.roll for some in game.taken.values() for one in some)


def _report_play(report: Report, played: dict[str, dict[str, list[Taken]]]) -> None:
    (tomb, on_tomb), *at_the_limits = played.items()

    def slowest(taken: dict[str, list[Taken]], what: str) -> float:
        return max(one.seconds for one in taken[what])

    rolls = {name: max(one.roll for some in taken.values() for one in some) for name, taken in played.items()}
    report.table(
        ("Map", *on_tomb, "Another server waits"),
        ((name, *(ms(slowest(taken, what)) for what in taken), ms(rolls[name])) for name, taken in played.items()),
    )
    report.say(
        f"Each time runs from the command to its last picture, and `/move` is the slowest of {MOVES}. The first map "
        f"has {TOKENS} combatants. The others have {PLAYERS + NPCS}, and are as large as the limits allow."
    )
    seconds = slowest(on_tomb, MOVE)
    report.target(
        f"{tomb}: a move with its new sight takes at most {ms(ON_THE_TOMB)}", ms(seconds), seconds <= ON_THE_TOMB
    )
    seconds = max(slowest(taken, what) for _, taken in at_the_limits for what in (FIRST, MOVE))
    report.target(
        f"At the limits it takes at most {AT_THE_LIMITS} s, even just after a start",
        ms(seconds),
        seconds <= AT_THE_LIMITS,
    )
    wait = max(rolls.values())
    report.target(f"Meanwhile, another server's `/roll` waits at most {ms(ROLL)}", ms(wait), wait <= ROLL)


def _report_memory(report: Report, sizes: list[float], wait: float) -> None:
    report.table(("Large maps played", *map(str, range(len(sizes)))), [("MB", *(f"{size:.0f}" for size in sizes))])
    growth = max(sizes) - max(sizes[: MAPS_THAT_FILL_THE_CACHES + 1])
    report.target(
        f"After {MAPS_THAT_FILL_THE_CACHES} large maps, as many again add at most {MOST_GROWTH} MB",
        f"{growth:.0f} MB",
        growth <= MOST_GROWTH,
    )
    report.target(f"With the caches full, another server's `/roll` waits at most {ms(ROLL)}", ms(wait), wait <= ROLL)


async def measure(folder: Path) -> Report:
    report, (name, tomb) = Report("Maps"), map_shapes.tomb()
    if not map_shapes.TOMB.is_file():
        report.say(f"There is no {map_shapes.TOMB}, so a made-up map of its size is used. Set TOMB to its path.")
    _time_drawing(report, name, tomb)
    played = {name: await _play(folder / "tomb", tomb, TOKENS - PLAYERS)}
    for name, make in map_shapes.AT_THE_LIMITS.items():
        played[name] = await _play(folder / make.__name__, make(Random(0)), NPCS)
    _report_play(report, played)
    _report_memory(report, *await _fill_caches(folder / "memory"))
    return report
