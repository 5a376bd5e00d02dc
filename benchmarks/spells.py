"""Autocomplete over a full codex. That of /spell show weighs every spell, where /cast offers only the prepared."""

from pathlib import Path
from random import Random

import simcord

from benchmarks.report import Report, ms
from benchmarks.seeding import NAMES, SPELL, Seeder, seeding
from benchmarks.stage import Seat, fluxbot, medians, new_guild, running
from bot.files.spells.published import CodexFile
from bot.play.characters import lifecycle
from bot.play.core.completions import MOST as FULL_LIST
from bot.play.spells import codex, slots
from rules.spells.spell import MAX_SPELLS, SCHOOLS, TYPES, Spell

LAPS = 50
TYPED = {"nothing": "", "`e`, in every name": "e", "`glyph of al`": "glyph of al", "no match": "qqq"}

# All at the end of the alphabet, and each before the one that must be offered ahead of it.
WITHIN_REACH = Spell(name="Zephyr Lure", school="Fire", type="Weapon", school_min=1)
TOO_DEAR = Spell(name="Zephyr Maul", school="Fire", type="Weapon", cost=500)
CASTABLE = Spell(name="Zephyr Nudge", school="Fire", type="Weapon", cost=1)
FIRST = [spell.name for spell in (CASTABLE, TOO_DEAR, WITHIN_REACH)]


def _out_of_reach(count: int) -> list[Spell]:
    """With hardly two requirements alike, so that each has to be weighed on its own."""
    random = Random(0)
    forms = ("Aura", "Bolt", "Chain", "Dirge", "Echo", "Flare", "Glyph", "Hex", "Seal", "Veil")
    return [
        Spell(
            name=f"{forms[number % len(forms)]} of {NAMES[number // len(forms)]}e",
            school=random.choice(list(SCHOOLS)),
            type=random.choice(list(TYPES)),
            cost=random.randint(1, 40),
            school_min=random.randint(2, 40),
            type_min=random.randint(2, 40),
            combined_min=random.randint(4, 80),
            description="A line or two on what the spell does, as a real codex has. " * 4,
        )
        for number in range(count)
    ]


def _fill(seeder: Seeder, player: Seat) -> list[Spell]:
    caller, name = player.caller, NAMES[0]
    spells = [WITHIN_REACH, TOO_DEAR, CASTABLE, *_out_of_reach(MAX_SPELLS - len(FIRST))]
    seeder.as_(caller, name, "spell unprepare", lambda s, c: slots.unprepare(s, c, SPELL.name))
    for old in seeder.act(seeder.gm, "codex", lambda scene: scene.things.all(Spell)):
        seeder.act(seeder.gm, "gm spell", lambda scene, old=old: codex.remove(scene, old.name))
    seeder.import_codex(CodexFile(spells=spells))
    seeder.as_(caller, name, "character affinity", lambda s, c: lifecycle.set_affinity(s, c, "Fire", 1))
    for spell in (TOO_DEAR, CASTABLE):
        seeder.as_(caller, name, "spell prepare", lambda s, c, spell=spell: slots.prepare(s, c, spell))
    return spells


def _expected(spells: list[Spell], typed: str) -> list[str]:
    rest = sorted((spell.name for spell in spells if spell.name not in FIRST), key=str.lower)
    return [name for name in (*FIRST, *rest) if typed in name.lower()][:FULL_LIST]


async def measure(folder: Path) -> Report:
    env = simcord.Env(fluxbot(folder))
    gm, player = new_guild(env, [env.create_user(name) for name in ("gm", "ann")])
    with seeding(folder, gm.caller, [player.caller]) as seeder:
        spells = _fill(seeder, player)
    rows, wrong = [], set()
    async with running(env) as stage:
        opening, _ = await stage.time(player.complete("spell show", "spell", ""))
        for name, typed in TYPED.items():
            laps, wanted = [], _expected(spells, typed)
            for _ in range(LAPS):
                lap, choices = await stage.time(player.complete("spell show", "spell", typed))
                laps.append(lap)
                if [choice["value"] for choice in choices] != wanted:
                    wrong.add(name)
            slowest = max(lap.to_reply for lap in laps)
            rows.append((name, *map(ms, medians(laps)), ms(slowest)))
    report = Report("Spell autocomplete")
    report.table(("Typed", "To the reply", "End to end", "Slowest reply"), rows)
    report.say(f"The first request after a start, which also opens and checks the file: {ms(opening.to_reply)}.")
    report.target("Castable spells first", f"wrong for {', '.join(wrong)}" if wrong else "in every list", not wrong)
    return report
