"""This module draws the guided start, the rules reference and the command list."""

from collections.abc import Mapping, Sequence

from bot.cards.characters.sheet import ready_made_buttons
from bot.cards.core.card import Button, Card, Menu, Option, Press
from bot.cards.core.markdown import stack
from rules.data import reference
from rules.language import ENGLISH, in_language, later, tr, tr_in

_GUIDES = {
    "start": (
        later("Fluxbot"),
        later(
            "I play two tabletop Flux systems.\n"
            "🌀 **Fluxons** find and grip the Flux, then ask the Matrix to make things happen.\n"
            "✨ **Arcanists** draw on a Flux Reserve to cast spells.\n\n"
            "Take a ready-made character and I make your first roll. After any roll, the buttons are your next steps."
        ),
    ),
    "players": (
        later("For players"),
        later(
            "**1. A character.** Take a ready-made one, or `/character create` and then `/character fluxon` or "
            "`/character arcanist`. `/character import` reads GCS, GCA5 and arcanotech sheets.\n"
            "**2. Any roll.** `/roll` takes dice, or anything on your sheet.\n"
            "**3. As a fluxon.** `/flux find`, then **Grip**. With Awareness 22 and Mastery 20, `/manifest` asks the "
            "Matrix for anything. `/ward` shields someone from it.\n"
            "**4. As an arcanist.** `/spell prepare`, then `/cast`. A big spell gathers over turns: **End turn**.\n"
            "**5. Lost?** `/flux status` says where you were and who is awaited. `/recap` tells what you missed, and "
            "`/flux odds` gives exact chances."
        ),
    ),
    "gms": (
        later("For GMs"),
        later(
            "**1. Become the GM.** Someone with Manage Server runs `/campaign gm`. `/campaign show` checks my "
            "permissions and your DMs.\n"
            "**2. Set the scene.** `/gm site` gives a channel its Flux Rating.\n"
            "**3. Rule on attempts.** When a player makes contact I DM you a card. **Guide me** suggests its two "
            "penalties, or **Set penalties** yourself. Later, **Narrate**.\n"
            "**4. Keep track.** `/gm inbox` holds those cards and says whom the game is waiting on. `/gm party` shows "
            "everyone or rolls for them in secret, `/gm note` keeps a secret, and `/recap` tells the story so far.\n"
            "**5. Let time pass.** `/gm time` recovers Flux Points and ends penalties.\n"
            "**6. NPCs and slips.** `/character create npc: True` acts unseen until you say `hidden: False`. "
            "`/gm undo` takes an action back.\n"
            "**7. Between fights.** `/gm ask` has everyone roll on one card, and `/gm award` pays them."
        ),
    ),
    "roll": (
        later("Rolling"),
        later(
            "`/roll` takes what you would say at the table.\n\n"
            "**Dice**\n`3d` `1d20+4 adv` `4d6kh3` `(2d6+3)*2` `d%`\n"
            "**Damage**\n`2d+1 cut` `sw+1 cut` `2d+8(2) imp`\n"
            "**Your sheet**\n`Stealth` `Dodge-2` `Per-based Stealth`\n`Stealth -2 darkness` `Intelligence vs 25`\n"
            "**An arcanist's check**\n`Charisma + Persuasion vs 15`\n"
            "**Not on your sheet**\n`12` `Climbing 12` `DX-5 Climbing`\n"
            "**With a label**\n`2d6 fall` `2d6 # room 3`\n\n"
            "**Several at once:** `6 3d6`, or `times`.\n"
            "**A contest:** `against` is their level, or a skill of the `opponent`.\n"
            "**Private or blind:** with `visibility: me` only you and the GMs see it. `visibility: gm` is a "
            "blind roll, "
            "which only the GMs see.\n"
            "**Your own names:** save a roll with `/character roll`."
        ),
    ),
    "fighting": (
        later("Fighting"),
        later(
            "**1. Begin.** `/combat start`, and everyone presses **Join**. A GM brings in foes with `/combat add`.\n"
            "**2. On your turn.** Pick a target on the turn card, or press **Attack** or **Cast**. I roll, "
            "take off the "
            "HP and end your turn. `/attack` and `/cast` end it only with `end`. A GM plays a run of NPCs with "
            "**All attack**.\n"
            "**3. In GURPS.** **Attack** also takes a manoeuvre, a location, range and shots, and `/combat manoeuvre` "
            "aims, defends or takes cover. When attacked, choose **Dodge**, **Parry** or **Block**, or "
            "**Other…** for a "
            "retreat or a modifier.\n"
            "**4. By hand.** `/combat damage`, `/combat heal` and `/combat condition`, on your own "
            "characters. You can heal another player's too, and a GM can use them on anyone.\n"
            "**5. Shots.** A weapon with a magazine runs dry, and the turn card offers **Reload**.\n"
            "**6. No weapon yet?** `/character attack` adds one, and an imported sheet brings its own.\n"
            "**7. On a grid.** With a map I also measure, walk and find who is in an area: see **Maps**."
        ),
    ),
    "maps": (
        later("Maps"),
        later(
            "**1. Set one.** A GM's `/map set` gives the fight a blank grid, a picture, or a Universal VTT file with "
            "its walls and doors. `/map wall` makes cells solid, and `/combat add` with `at` places enemies.\n"
            "**2. Look.** The turn card shows the map, and `/map show` all that you know of it. The top left cell is "
            "A1. The table sees only what the party can see.\n"
            "**3. Move.** Press **Move**, or give `/move` a cell or a name. Stepping away from a foe can draw an "
            "attack or break your spell, so I ask first.\n"
            "**4. Attack.** Pick a target, and for melee I walk you there. If they are too far, **Close in** walks "
            "toward them and ends your turn.\n"
            "**5. Areas.** Give `/cast` or `/use` one target or cell, and I find who else is caught.\n"
            "**6. Doors.** **Door** or `/map door` opens or shuts one beside you.\n\n"
            "`/help effects` shows how to write a range or an area, and **Rules** has the details."
        ),
    ),
    "effects": (
        later("Effects"),
        later(
            "A line of effects tells me what something does. Give it as `effects` to `/gm spell`, `/gm item`, "
            "`/gm apply` or `/combat condition`, and I say it back in plain words. With `/gm power`, Power is a number "
            "too: `heal Power*2`.\n\n"
            "**Copy one**\n"
            "A potion: `heal 2d4`\n"
            "A blessing: `+2 attack for 3`\n"
            "A poison: `hurt 1d4 per turn for 3 save HT`\n"
            "A leech: `hurt 2d6 RINT; drain 50%`\n\n"
            "**1. Say what happens.** Put `;` between several. Amounts are numbers or dice.\n"
            "- Damage: `hurt 5` `hurt 2d6 RRAD` `hurt 3d cr`\n"
            "- HP, Flux and FP: `heal 1d6` `flux 2d4` `fatigue 2`\n"
            "- Soak up damage: `shield 4`\n"
            "- A bonus or penalty: `+2 attack`, or likewise `damage` `defence` `resist` `RMEC` `DR` `rolls` `saves` "
            "`initiative` `actions` `Perception` `DX`, or `+4 skill Stealth`\n"
            "- Lose turns, lose spells, or bear a name: `control` `silence` `mark Prone`\n"
            "- Hold in place, or win over: `root` `charm`\n"
            "- Roll 1d20 twice: `advantage` `disadvantage`\n"
            "- Lay another spell, or lift one: `inflict Ink Veil` `dispel` `dispel all`\n"
            "- A better strike: `ignore 10` `ignore all` `critical 19` `sure` `drain 50%`\n"
            "- Limit it: `targets 2` `half save Dexterity 18`\n"
            "- Build up: `stacks 5 hurt 2d20 RRAD`\n"
            "- Reach on a map, in metres: `range 15`, or past walls `range 15; indirect`\n"
            "- An area on a map: `burst 3` `self burst 4` `cone 8` `line 25` `burst 3 foes`\n"
            "- Movement on a map: `push 3` `move 10` `teleport 1d4+speed` `speed 50%` `+2 speed`\n\n"
            "**2. Before it, if you like**\n"
            "`25%` only sometimes\n`self` on the caster\n`first` on the first target\n"
            "`allies` on their whole side\n\n"
            "**3. After it, if you like**\n"
            "`for 3` turns\n`next` until their next attack\n`next weapon` the same, with a weapon\n"
            "`save Constitution 20` or `save HT-2` avoids it\n\n"
            "All together: `25% first control for 1 save Constitution 20`\n\n"
            "What harms needs a target and an attack roll, unless a GM applies it. With no map, you name every "
            "target and rule on movement. **Rules** has the details, under Effects in detail."
        ),
    ),
    "items": (
        later("Items and feats"),
        later(
            "**Write one.** A GM adds an item with `/gm item`, saying what it does as in `/help effects`.\n"
            "**Carry it.** `/character item` sets how many you have.\n"
            "**Spend it.** `/use`, or **Use** on your turn card. One that harms is an attack. Any other "
            "leaves you your "
            "turn and your concentration.\n"
            "**Feats and gear** come from `/gm codex`. Take one with `/character gear`, and its modifiers count by "
            "themselves."
        ),
    ),
    "table": (
        later("Between fights"),
        later(
            "**Ask for a roll.** A GM's `/gm ask` posts one card, and each player presses **Roll**. It takes what "
            "`/roll` does, and `Climbing or DX-5` gives a default. Its `failure` can be a trap: `hurt 2d cr`.\n"
            "**Keep count.** `/character counter` keeps credits, character points or charges on your sheet.\n"
            "**Pay.** A GM's `/gm award` adds to a counter or an item for everyone.\n"
            "**Share.** `/give` hands an item, or some of a counter, to another character.\n"
            "**Pick a class.** Once a GM has given the arcanotech game's zip to `/gm codex`, **Play an arcanist** "
            "offers its classes."
        ),
    ),
    "sheets": (
        later("Sheets"),
        later(
            "**Bring one.** `/character import` reads GCS, GCA5 and arcanotech sheets, or a zip of them. "
            "Upload it again "
            "after a change: what you set here is kept.\n"
            "**Or make one.** `/character create`, then `/character attribute`, `/character skill` and "
            "`/character attack`.\n"
            "**See it.** `/character show`. `/roll` takes anything on it, and `/character export` gives it "
            "back as a file."
        ),
    ),
    "npcs": (
        later("NPCs"),
        later(
            "**Make one.** A GM gives `npc: True` to `/character create` or `/character import`. All GMs share it.\n"
            "**Act as one.** Give `character` to any command. It acts unseen until you say `hidden: False`.\n"
            "**In a fight.** `/combat add` brings in copies. The table sees hits, conditions and how hurt "
            "they look, and "
            "never their figures."
        ),
    ),
    "privacy": (
        later("Privacy"),
        later(
            "I keep your user id, your characters and the record of your play, in one file for this server. "
            "I cannot read messages.\n"
            "`/privacy export` gives you a copy. `/privacy erase` removes it for good, from the history too.\n"
            "The server's file is deleted 30 days after I am removed from it."
        ),
    ),
}
_NAVIGATION = (
    (later("Players"), "players"),
    (later("GMs"), "gms"),
    (later("Rolling"), "roll"),
    (later("Fighting"), "fighting"),
    (later("Effects"), "effects"),
    (later("Rules"), "rules"),
    (later("Commands"), "commands"),
    (later("Privacy"), "privacy"),
)
_LEADS_TO = {"fighting": ("maps",), "players": ("table",), "gms": ("table",)}
_OTHER_NAMES = {
    "dice": "roll",
    "blind": "roll",
    "gcs": "sheets",
    "gca": "sheets",
    "enemies": "npcs",
    "feats": "items",
    **dict.fromkeys(("ask", "counters", "give", "classes"), "table"),
}
Commands = Mapping[str, Sequence[tuple[str, str]]]
"""This gives the name and description of every command, under each heading."""


def _typed() -> dict[str, str]:
    """Return the names that people would type for each topic in the campaign's language, separated by commas."""
    return {
        "start": tr_in("help topic", "start"),
        "players": tr_in("help topic", "players"),
        "gms": tr_in("help topic", "gms"),
        "roll": tr_in("help topic", "roll"),
        "fighting": tr_in("help topic", "fighting"),
        "maps": tr_in("help topic", "maps"),
        "effects": tr_in("help topic", "effects"),
        "items": tr_in("help topic", "items"),
        "table": tr_in("help topic", "table"),
        "sheets": tr_in("help topic", "sheets"),
        "npcs": tr_in("help topic", "npcs"),
        "privacy": tr_in("help topic", "privacy"),
        "rules": tr_in("help topic", "rules"),
        "commands": tr_in("help topic", "commands"),
    }


def topics() -> dict[str, str]:
    """Map every name that a help topic has to that topic. The English names work in any language."""
    keys = {key: key for key in (*_GUIDES, *_OTHER_NAMES, "rules", "commands")}
    own = {name: key for key, names in _typed().items() for name in names.split(", ")}
    sections = dict(zip(in_language(ENGLISH, reference), reference(), strict=True))
    return own | keys | {title: title for title in reference()} | sections


def _paged(topic: str, pages: Mapping[str, str], page: int, placeholder: str) -> Card:
    titles = list(pages)
    title = titles[max(0, min(page, len(titles) - 1))]
    options = tuple(Option(name, str(index), chosen=name == title) for index, name in enumerate(titles))
    return Card(title=title, text=pages[title], menu=Menu(Press("help", topic), placeholder, options))


def help_card(topic: str, page: int, commands: Commands, newcomer: bool) -> Card:
    """Draw one page of a help topic. A `newcomer` is also offered a ready-made character on the opening topics."""
    topic = _OTHER_NAMES.get(topic, topic)
    if topic in reference():
        topic, page = "rules", list(reference()).index(topic)
    if topic == "rules":
        card = _paged(topic, reference(), page, tr("Sections")).but(
            footer=tr("⚖️ marks our ruling, and 🏠 a house rule.")
        )
    elif topic == "commands":
        pages = {name: stack(*(f"`/{one}` {does}" for one, does in listed)) for name, listed in commands.items()}
        card = _paged(topic, pages, page, tr("More commands"))
    else:
        card = Card(title=tr(_GUIDES[topic][0]), text=tr(_GUIDES[topic][1]))
    elsewhere = (Button(tr(label), Press("help", key)) for label, key in _NAVIGATION if key != topic)
    ready_made = ready_made_buttons() if newcomer and topic in ("start", "players") else ()
    further = [Button(tr(_GUIDES[key][0]), Press("help", key)) for key in _LEADS_TO.get(topic, ())]
    return card.but(buttons=(*ready_made, *further, *elsewhere))
