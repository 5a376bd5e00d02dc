"""This module declares /map and /move, and the buttons that a map adds to a turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from discord import Attachment, Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog, GroupCog

from bot.cards.combat.answers import after_action, after_map_change, after_next, after_removing_map, after_setting_map
from bot.cards.combat.forms import move_form
from bot.cards.core.card import Answer, Form, Press, aside
from bot.cards.core.notes import notice
from bot.cards.maps.replacing import replacing_card
from bot.cards.maps.words import map_card
from bot.chat.interactions.commands import act, look, upload
from bot.chat.interactions.router import Pressed, on
from bot.chat.jobs.heavy import FileKind
from bot.files.maps.reading import MapFile, read_map, require_size
from bot.play.combat import attacks, completions
from bot.play.combat.targets import TypedTargets
from bot.play.core.completions import playable
from bot.play.core.keys import CloseInKey
from bot.play.core.scene import Scene
from bot.play.fighters import fields, lookup
from bot.play.maps import doors, going, setting
from bot.play.maps.setting import NewMap
from cogs.combat.attack import targets_in, who_is_up
from cogs.core.options import EffectLine, Typed, Who, command
from rules.base import Refusal, given
from rules.combat.encounter import Encounter
from rules.combat.field import Field
from rules.language import tr
from rules.maps.battle_map import BattleMap
from rules.maps.board import MAX_SCALE, MIN_SCALE, DoorState
from rules.maps.cells import MAX_SIDE

CellCount = Range[int, 1, MAX_SIDE]
_MAP_FILE = FileKind(require_size, holds_a_picture=True)


def _ask(scene: Scene, field: Field, new: NewMap, remarks: Sequence[str] = ()) -> Answer:
    return aside(replacing_card(scene, field, new, remarks, Press("newmap", step=setting.hold(scene, field, new))))


def _set_or_ask(scene: Scene, new: NewMap, remarks: Sequence[str] = ()) -> Answer:
    """Give the fight here its first map at once, or ask before replacing the one that it has."""
    if field := fields.of(scene, lookup.at_site(scene)):
        return _ask(scene, field, new, remarks)
    return after_setting_map(scene, setting.give(scene, new), remarks)


@on("newmap")
def _replace_map(scene: Scene, pressed: Pressed) -> Answer:
    new = setting.held(scene, pressed.step)
    if new.battle_map:
        answer = after_setting_map(scene, setting.give(scene, new))
    else:
        answer = after_removing_map(scene, setting.remove(scene))
    own = next(iter(answer.private), notice(tr("Done. The result is in the channel.")))
    return replace(answer, update=own, private=[])


class Maps(GroupCog, name="map", description="Give this channel's fight a map, and see it"):
    @command(
        "set",
        "GM: give the fight a map: a blank grid, a picture or a Universal VTT file",
        file="PNG, JPEG, WebP, or a .dd2vtt or .uvtt with its walls and doors; a blank grid if left out",
        width="Cells across (20)",
        height="Cells down (14, or as the picture has it)",
        scale="Metres across one cell (1)",
        start="The cell round which the party is placed, such as C3",
        remove="Take the map away",
    )
    async def set_map(
        self,
        it: Interaction,
        file: Attachment | None = None,
        width: CellCount | None = None,
        height: CellCount | None = None,
        scale: Range[float, MIN_SCALE, MAX_SCALE] | None = None,
        start: Typed | None = None,
        remove: bool = False,
    ) -> None:
        def allowed(scene: Scene) -> None:
            scene.require_gm()
            if remove and given(file=file, width=width, height=height, scale=scale, start=start):
                raise Refusal("To take the map away, give only remove. To change it, leave remove out.")

        def from_file(scene: Scene, read: MapFile) -> Answer:
            return _set_or_ask(scene, NewMap(battle_map=read.battle_map, scale=scale, start=start), read.remarks)

        def without_file(scene: Scene) -> Answer:
            allowed(scene)
            if remove:
                return _ask(scene, fields.need(scene, lookup.here(scene).key), NewMap())
            encounter = lookup.at_site(scene)
            if encounter and encounter.board and not (width or height):
                return after_setting_map(scene, setting.adjust(scene, scale, start))
            size = (
                {"width": encounter.board.layout.width, "height": encounter.board.layout.height}
                if encounter and encounter.board
                else {}
            )
            grid = BattleMap(**size | given(width=width, height=height))
            return _set_or_ask(scene, NewMap(battle_map=grid, scale=scale, start=start))

        if file is None:
            await act(it, without_file)
        else:
            await upload(it, file, partial(read_map, width=width, height=height), from_file, allowed, _MAP_FILE)

    @command("show", "See the map, and where everyone is. A GM sees everything")
    async def show(self, it: Interaction) -> None:
        await look(it, lambda scene: aside(map_card(scene, fields.of_caller(scene), scene.callers_view)))

    @command(
        "wall",
        "GM: make cells solid",
        cells="C3, a block such as C3-E9, or several with commas",
        remove="Clear them instead",
    )
    async def wall(self, it: Interaction, cells: EffectLine, remove: bool = False) -> None:
        await act(it, lambda scene: after_setting_map(scene, setting.wall(scene, cells, remove=remove)))

    @command(
        "door",
        "Open or shut a door",
        at="A cell beside it; the door nearest to your character if left out",
        state="Only a GM can lock it. If left out, a shut door opens and an open one shuts",
    )
    async def door(self, it: Interaction, at: Typed | None = None, state: DoorState | None = None) -> None:
        def work(scene: Scene) -> Answer:
            return after_map_change(scene, doors.work_near(scene, at, state))

        await act(it, work)


class Moving(Cog):
    @command(
        "move",
        "Go to a cell of the map, or toward someone",
        to=("A cell, such as C3, or whom to go toward as far as speed allows", completions.opponents),
        character=("Who moves; your active character if left out, or for a GM the NPC that is up", playable),
    )
    async def move(self, it: Interaction, to: Typed, character: Who = None) -> None:
        def work(scene: Scene) -> Answer:
            mover = attacks.attacker(scene, character, None)
            before = lookup.of(scene, mover)
            mover = going.move(scene, mover, TypedTargets(to))
            if before and before.current not in ("", mover.key):
                return after_map_change(scene, scene.things.need(Encounter, before.key))
            return after_action(scene, mover)

        await act(it, work)


def _move_form(scene: Scene, pressed: Pressed) -> Form:
    return move_form(scene, who_is_up(scene, pressed))


@on("walk", form=_move_form)
def _move(scene: Scene, pressed: Pressed) -> Answer:
    return after_action(scene, going.move(scene, who_is_up(scene, pressed), targets_in(pressed)))


@on("closein")
def _close_in(scene: Scene, pressed: Pressed) -> Answer:
    key = CloseInKey.read(pressed.key)
    encounter = lookup.on_card(scene, key.encounter)
    lookup.require_current(encounter, key.step, None)
    up = lookup.on_turn(scene, encounter)
    # Hidden NPCs' turns share one public step.
    if up.key != key.walker:
        raise Refusal("That turn has already ended, so nothing was changed.", offer="encounter", key=encounter.key)
    return after_next(scene, going.close_in(scene, up, key.target))


@on("door")
def _door(scene: Scene, pressed: Pressed) -> Answer:
    up = who_is_up(scene, pressed)
    doors.work(scene, up, None, None)
    return after_map_change(scene, scene.things.need(Encounter, up.encounter))
