"""This module reads typed text as a request.

Every word is used or refused, and none that looks like notation becomes a label.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from rules.base import Refusal
from rules.characters.character import STAT_FOR, Character
from rules.dice import word
from rules.figures.attributes import attribute_name
from rules.language import tr
from rules.notation.damage import read_damage
from rules.notation.parsing import Reader, beginnings, bounded, dice_in, pattern, spelled, walk
from rules.rolls import checks
from rules.rolls.grammar import (
    BARE_DIFFICULTY,
    COMMENT,
    EDGE,
    JOINED_SHIFT,
    LABEL_FIRST,
    NO_EDGE,
    SHIFT,
    STORY,
    TIMES,
    UP_TO_DIFFICULTY,
    VERSUS,
    ambiguous,
    as_difficulty,
    has_dc,
    is_plain,
    split_name,
    stray,
    subject_of,
    unbracketed,
    unclear_label,
)
from rules.rolls.request import MAX_TIMES, TYPED, Dice, Reacting, Request, Skill, Stat
from rules.rolls.rollables import Rollables, base_called, is_flux_skill
from rules.text import shortened, suggestion

_LEVEL = pattern(r"(?P<level>[0-9]{1,7})(?=$|[\ +-])")
_PARRY_WITH = pattern(
    r"parry (?P<between>(?:\ ?[+-][^\#]*?)?) \ (?:with|using)\ (?:(?:an?|the|my|his|her|their)\ )? (?P<weapon>.+)"
)
_PART = pattern(r"\ (?:to|for)\ (?P<part>parry|damage)\b")
_OPEN_CHECK = pattern(r"test\ d.+ | .+\ check")
_FILLER = pattern(r"\ (?:check|roll|test)\b")
_REACTION = pattern(r"r[eé]action(?:\ (?:check|roll|test)\b)?")
_WORD = pattern(r"(?:[,:]?\ )(?P<word>[^\ ]+)")
_BASED_FIRST = pattern(r"(?P<base>\w+)[\ -]based\ ")
_BASED_AFTER = pattern(
    r"""\ ?\((?P<inside>\w+)(?:[\ -]based)?\)
    | (?P<by>\ (?:with|using|(?:based\ )?on))? \ (?P<base>\w+) (?: [\ -]based\b | $ | (?(by)(?=\ ?[+\#-])|(?!)) )"""
)


IsSomeone = Callable[[str], bool]
"""This kind of function returns whether a name is a character's."""


def _nobody(_: str) -> bool:
    return False


class Unknown(Refusal):
    """This refuses text that may be a name, because it is not on the sheet or there is no sheet."""


class MissingSkill(Unknown):
    """This refuses text that may name a skill which the sheet lacks, and which could be rolled by default."""

    def __init__(self, character: Character, missing: str, before: str, typed: str) -> None:
        """Take the words that say what is missing, the text before the skill's name, and the text from there on."""
        if character.only_arcanist:
            way = tr("For a check, give a stat or a difficulty, as in {typed} vs 15.", typed=typed)
        else:
            way = tr(
                "To roll a default, put an attribute and a penalty first, as in {base}-5 {typed}.",
                base="DX" if "DX" in character.scores else "IQ",
                typed=typed,
            )
        super().__init__("{missing} {way}", tr("Or add the skill with `/character skill`."), missing=missing, way=way)
        self.missing, self.before, self.typed = missing, before, typed


class Unclear(Refusal):
    """This refuses a name that fits several things.

    For each of them, `choices` holds the whole roll as it could have been typed.
    """

    def __init__(self, typed: str, choices: dict[str, str]) -> None:
        super().__init__(
            tr("{typed} could be {names}. Say which.", typed=typed, names=shortened(tr(" or ").join(choices), 1000))
        )
        self.choices = choices


def _labelled(request: Request, words: str) -> Request:
    return replace(request, label=" ".join(filter(None, (request.label, words)))) if words else request


class _Reading:
    """A _Reading works through the text of one roll from left to right. `nested` counts the saved rolls around it."""

    def __init__(self, text: str, sheet: Rollables | None, is_someone: IsSomeone = _nobody, nested: int = 0) -> None:
        text = text if sheet and sheet.exactly(text) else unbracketed(text)
        self.text, self.sheet, self.is_someone, self.nested = text, sheet, is_someone, nested
        self.reader = Reader(text, sheet.term if sheet else None)
        self._only_arcanist = sheet is not None and sheet.character.only_arcanist

    def _named(self, text: str) -> tuple[str, list[str]]:
        """Return the longest name that the text starts with, as it was typed, and all that it could mean."""
        if self.sheet:
            for typed in beginnings(text):
                if names := self.sheet.called(typed):
                    return typed, names
        return "", []

    def _unknown(self, typed: str) -> Refusal:
        """Return the refusal for text that is not dice, a target number or a name on the sheet."""
        first = min(beginnings(typed), key=len, default="")
        attribute = base_called(first) or attribute_name(first)
        if not attribute and not (typed[:1].isalpha() and is_plain(re.split("[+-]", split_name(typed)[0])[0])):
            return Refusal(
                "I cannot read {typed} as a roll. Try 3d, 1d20+4 or 12.",
                "`/help roll` shows what I can read.",
                typed=typed,
            )
        if self.sheet is None:
            return Unknown("{typed} is not dice or a target number. Try 3d, 1d20+4 or 12.", typed=typed)
        character = self.sheet.character
        missing = tr(
            "{typed} is not dice, a target number, or anything on {character}'s sheet.",
            typed=typed,
            character=character.name,
        )
        if attribute and not self.sheet.called(first):
            return Unknown.worded(missing, tr("Set it with `/character attribute`, or type its figure in its place."))
        if is_flux_skill(subject_of(typed)):
            return Unknown.worded(missing, tr("Only a fluxon has it. Make one with `/character fluxon`."))
        hint = suggestion(typed, self.sheet.figures)
        return MissingSkill(character, missing + hint, self.text.removesuffix(typed), typed)

    def request(self) -> Request:
        """Read the whole text, including any number of times that comes first."""
        reader = self.reader
        if self.sheet and self.sheet.exactly(reader.rest):
            return self._target()
        times = TIMES.match(reader.rest)
        if (
            times
            and not self._named(reader.rest)[1]
            and not (times["bare"] and self._named(reader.rest[times.end() :])[1])
        ):
            reader.take(TIMES)
            if not 1 <= int(times["times"]) <= MAX_TIMES:
                raise Refusal("A roll can be made 1 to {max_times} times at once. Ask for fewer.", max_times=MAX_TIMES)
            return replace(self.rest(self._first()), times=int(times["times"]))
        return self.rest(self._first())

    def _first(self) -> Request:
        """Read what is to be rolled, and leave the modifiers and labels that follow it."""
        reader = self.reader
        if check := self._stat_and_skill() or self._check() or self._open_check():
            return check
        versus = reader.take(VERSUS)
        if versus and versus["over"]:
            raise stray(self.text)
        start = reader.rest
        terms = () if versus else reader.terms()
        if not dice_in(terms):
            reader.rest = start
            return self._target()
        damage, used = read_damage(reader, terms), [term for term in walk(terms) if term.name]
        dice = Dice(damage=damage, label=damage.suffix, from_sheet=bool(used))
        stat = dice.as_stat() if used else None
        if stat and self.sheet:
            checks.require_no_skill_in_brackets(COMMENT.split(reader.rest)[0], self.sheet)
        return replace(stat, label=used[0].name) if stat else dice

    def _stat_and_skill(self) -> Stat | None:
        """Read a check such as "Charisme + Persuasion" or "Charisme (Persuasion) 15", or return None if it is none."""
        start = self.reader.rest
        if "+" not in start and "(" not in start:
            return None
        words = subject_of(start)
        if not is_plain(re.sub("[+()]", " ", words)) or (self.sheet and self.sheet.called(words)):
            return None
        character = self.sheet.character if self.sheet else None
        naming = checks.stat_and_skill(words, character, has_difficulty=bool(UP_TO_DIFFICULTY.match(start)))
        if naming is None:
            return None
        if self.sheet is None:
            raise self._unknown(naming.skill)
        checks.require_no_slip(naming.skill, self.sheet)
        if not self.sheet.called(naming.skill) and checks.skill_among(naming.skill, self.sheet):
            raise unclear_label(naming.skill)
        rest = start[len(words) :]
        self.reader.rest = as_difficulty(rest) if BARE_DIFFICULTY.match(start, len(words)) else rest
        return self.sheet.check(*naming)

    def _check(self) -> Stat | None:
        """Read words and then a difficulty as 1d20, plus any stat among the words and any skill that they begin with.

        Return None if the text has another form, or if the number could be a GURPS level.
        """
        reader, sheet, start = self.reader, self.sheet, self.reader.rest
        found = UP_TO_DIFFICULTY.match(start)
        if not found or not start[0].isalpha():
            return None
        terms, reader.rest = reader.terms(), start
        typed, names = self._named(start)
        if dice_in(terms) or (names and self._ends_a_name(start[len(typed) :])):
            return None
        is_arcanist = bool(sheet and sheet.character.arcanist)
        subject = subject_of(JOINED_SHIFT.sub(r"\1 ", start))
        # For anyone else, a stat counts only if it is all that was named.
        stats = checks.stats_among(split_name(found["label"])[0]) if is_arcanist else []
        name = checks.bare(subject)
        if sheet and (is_arcanist or len(name) > 3) and (stat := checks.stat_named(name)):
            stats = list(dict.fromkeys((*stats, stat)))
        head, inside = checks.bracketed(name)
        if is_arcanist and inside and not stats and (stat := checks.stat_for(head)):
            stats = [stat]
        checks.require_one_stat(stats)
        skill = checks.skill_in(subject, sheet) if sheet and is_arcanist else ""
        has_skill = bool(sheet and sheet.skill_called(skill))
        if not (stats or (self._only_arcanist and (has_skill or not names)) or (found["d20"] and not names)):
            return None
        reader.rest = " " + JOINED_SHIFT.sub(r"\1 ", start)
        if sheet is None or not (stats or is_arcanist):
            return Stat(parts=())
        checks.require_no_slip(skill, sheet)
        if stats and not has_skill:
            # The other words may be only a label, or a skill that a condition is on.
            return replace(sheet.stat(stats[0]), label="", adds=(skill,))
        return replace(sheet.check(stats[0] if stats else None, skill or subject), label="")

    def _open_check(self) -> Stat | None:
        """Read an arcanist's "Climbing check", which needs neither a difficulty nor the skill."""
        if self.sheet is None or not self._only_arcanist:
            return None
        start = self.reader.rest
        words = subject_of(start)
        name, rest = checks.bare(words), start[len(words) :]
        if name == words or not is_plain(name) or _REACTION.match(name) or BARE_DIFFICULTY.match(start, len(words)):
            return None
        stat = checks.stat_named(name)
        # "Damage roll" and "jet de dégâts" name no skill, so one that the sheet lacks needs the plainer wording.
        is_lacked = _OPEN_CHECK.fullmatch(words) and not (attribute_name(name) or self._named(start)[1])
        if not (stat or is_lacked or self.sheet.skill_called(name)):
            return None
        checks.require_no_slip("" if stat else name, self.sheet)
        self.reader.rest = rest
        return self.sheet.stat(stat) if stat else self.sheet.check(None, name)

    def _name_the_parry(self) -> None:
        """Rewrite text such as "Parry with Knife" as the sheet names it, "Knife Parry"."""
        start = self.reader.rest
        found = _PARRY_WITH.match(start)
        if not (found and self.sheet and self.sheet.parries):
            return
        if len(self._named(start)[0]) > found.start("weapon"):
            return
        words, before = found["weapon"], self.text[: len(self.text) - len(start)]
        if weapon := next((one for one in beginnings(words) if self.sheet.called(f"{one} Parry")), None):
            self.reader.rest = f"{weapon} Parry{found['between']}{words[len(weapon) :]}"
            self.text = before + self.reader.rest
        elif not found["between"] or self._named(words)[1]:
            raise Unknown(
                "{character} has no Parry with {weapon}. Name {names}, or put # before a label, as in Parry # a chair.",
                character=self.sheet.character.name,
                weapon=split_name(words)[0],
                names=shortened(tr(" or ").join(self.sheet.parries), 300),
            )

    def _target(self) -> Request:
        """Read a name on the sheet, a reaction roll, or a number with perhaps a label before it."""
        self._name_the_parry()
        reader, start = self.reader, self.reader.rest
        typed, names = self._named(start)
        reaction = None if names else _REACTION.match(start)
        if reaction and self._is_reaction(start[reaction.end() :]):
            reader.take(_REACTION)
            return Reacting(parts=())
        part = _PART.match(start, len(typed))
        if part and self.sheet and (parts := self.sheet.called(f"{typed} {part['part']}")):
            typed, names = start[: part.end()], parts
        first = _BASED_FIRST.match(start)
        if first and len(typed) < first.end() and (base := base_called(first["base"])):
            reader.take(_BASED_FIRST)
            return self._rebased(self._target(), base)
        figure = self.sheet.figure(names[0]) if self.sheet and names else None
        if not names and (level := reader.take(_LEVEL)):
            return Skill(parts=((word("target"), int(level["level"])),))
        if names and (filler := _FILLER.match(start, len(typed))):
            reader.rest = start = typed + start[filler.end() :]
        after = start[len(typed) :]
        numbered = LABEL_FIRST.match(start)
        if (
            numbered
            and len(numbered["label"]) >= len(typed.rstrip(":"))
            and self._is_label(numbered["label"], typed, after)
        ):
            lacked_skill = figure is None and not attribute_name(numbered["label"])
            is_check = isinstance(figure, Stat) or (lacked_skill and self._only_arcanist)
            if is_check and not UP_TO_DIFFICULTY.match(start) and start[0].isalpha():
                reader.rest = numbered["label"] + as_difficulty(start[numbered.end() :])
                return self._first()
            if isinstance(figure, Stat):
                raise Refusal("{name} is rolled on 1d20. Give a difficulty as in {name} vs 20.", name=names[0])
            if has_dc(start[: numbered.end() + 1]):
                raise stray(subject_of(after))
            reader.take(LABEL_FIRST)
            label = names[0] if len(names) == 1 and numbered["label"] == typed.rstrip(":") else numbered["label"]
            defence = isinstance(figure, Skill) and figure.defence
            return replace(self._numbered(), label=label, defence=defence, tests=label)
        if figure is None or not self._ends_a_name(after):
            raise self._unknown(start)
        if len(names) > 1:
            before = self.text[: len(self.text) - len(start)]
            raise Unclear(typed, {name: f"{before}{name}{after}" for name in names})
        reader.rest = after
        if isinstance(figure, str):
            return self._saved(names[0], figure)
        based = _BASED_AFTER.match(after)
        if based and (base := base_called(based["inside"] or based["base"])):
            reader.take(_BASED_AFTER)
            return self._rebased(figure, base)
        return figure

    @staticmethod
    def _is_reaction(after: str) -> bool:
        """Return whether Reaction, followed by this, is a reaction roll.

        Before a level, as in Reaction 12, the word is only a label.
        """
        return not after or any(follower.match(after) for follower in (SHIFT, COMMENT, EDGE, STORY))

    def _numbered(self) -> Skill:
        level = self.reader.take(_LEVEL)
        assert level, "a label comes first only where a level follows"
        return Skill(parts=((word("target"), int(level["level"])),))

    @staticmethod
    def _is_label(words: str, name: str, after: str) -> bool:
        """Return whether the words before a number are a label for that level."""
        if name and any(follower.match(after) for follower in (VERSUS, EDGE, STORY)):
            return False
        return is_plain(words[len(name) :]) and not COMMENT.search(words[len(name) :])

    @staticmethod
    def _ends_a_name(after: str) -> bool:
        """Return whether a name can end where this text begins.

        Most words cannot follow a name, since Guns (Rifle) is not Guns (Pistol) with a label.
        """
        based = _BASED_AFTER.match(after)
        followers = (SHIFT, COMMENT, VERSUS, EDGE, STORY)
        return (
            not after
            or any(follower.match(after) for follower in followers)
            or bool(based and base_called(based["inside"] or based["base"]))
        )

    def _rebased(self, request: Request, base: str) -> Skill | Stat:
        stat = STAT_FOR.get(base)
        if self.sheet and isinstance(request, Stat) and stat and request.label in self.sheet.bonuses:
            return self.sheet.check(stat, request.label)
        if not (self.sheet and isinstance(request, Skill) and request.from_sheet):
            raise Refusal("Only a skill on the sheet can be based on {base}. Try {base}-based Stealth, say.", base=base)
        return self.sheet.rebased(request, base)

    def _saved(self, name: str, text: str) -> Request:
        """Read the text that a saved roll or some damage stands for, and label it with its name."""
        if self.nested > 1 or (self.nested and self.sheet and name in self.sheet.character.saved_rolls):
            raise Refusal(
                "A saved roll cannot use another, such as {name}.", "Write it out in `/character roll`.", name=name
            )
        try:
            request = _Reading(spelled(text), self.sheet, nested=self.nested + 1).request()
        except Refusal as refusal:
            raise Refusal.worded(
                tr("{name} is {text}, which I cannot roll. {cause}", name=name, text=text, cause=refusal.cause),
                refusal.advice,
            ) from None
        label = f"{name}: {request.label}" if request.label else name
        return replace(request, label=label, from_sheet=True, tests=request.tests or request.label or name)

    def _versus(self, request: Request, *, under: bool, over: bool) -> Request:
        """Read what follows vs, and return the request as a roll under that level or over that difficulty."""
        reader = self.reader
        if isinstance(request, Skill) and request.from_sheet and self._only_arcanist:
            request = Stat(label=request.label, parts=request.parts, from_sheet=True, tests=request.tests)
        if isinstance(request, Reacting):
            raise Refusal("A reaction roll has no target: its total gives the reaction. Type it as in reaction+2.")
        if isinstance(request, Skill):
            name = request.tests or "Stealth"
            raise Refusal(
                "That roll already has a level. To roll at another, type {name} 12.",
                "For a difficulty, write DC, not vs. For a Quick Contest, use the options against and opponent.",
                name=name,
            )
        if isinstance(request, Dice) and not over and (three := request.adds_to((3, 6, 3))):
            if not isinstance(target := self._target(), Skill):
                raise Refusal("{target} is not rolled on 3d. Type its name alone.", target=target.label)
            # What is added to the dice makes the roll harder by as much.
            target = target.plus(word("added"), -sum(value for _, value in three[1]))
            return _labelled(replace(target, from_sheet=target.from_sheet or request.from_sheet), request.label)
        stat = request.as_stat() if isinstance(request, Dice) else request
        level = reader.take(_LEVEL)
        if under or stat is None or stat.difficulty is not None or not level:
            raise Refusal(
                "Only 3d is rolled under a level, as in 3d vs 12, and only 1d20 over a difficulty, as in "
                "1d20+4 vs 15. Roll other dice alone, or use against for a contest."
            )
        difficulty = int(level["level"])
        while shift := reader.take(SHIFT):
            # "vs 15+2" is one sum, but a modifier that stands apart may be meant for the roll.
            if shift[0][0] in ", ":
                raise ambiguous(shift[0])
            difficulty += int(shift["sign"] + shift["size"])
        return replace(stat, difficulty=difficulty)

    def _is_versus(self, request: Request) -> bool:
        """Return whether a vs comes next and gives a target.

        In "1d20+4 vs goblin" it is only a word. After 3d it must give a level, unless it names a character.
        """
        if not (versus := VERSUS.match(self.reader.rest)):
            return False
        after = self.reader.rest[versus.end() :]
        worded = after[:1].isalpha() and not self._named(after)[1] and not (versus["under"] or versus["over"])
        return not (worded and isinstance(request, Dice) and (not request.adds_to((3, 6, 3)) or self.is_someone(after)))

    def _words(self, request: Request) -> str:
        """Take and return the plain words that come next, which are a label or the reason for a modifier."""
        reader, words = self.reader, []
        while not any(one.match(reader.rest) for one in (SHIFT, EDGE, COMMENT)) and not self._is_versus(request):
            word = _WORD.match(reader.rest)
            if not word or NO_EDGE.match(reader.rest):
                break
            # A name on the sheet is a fair label, whatever it looks like.
            name = self._named(reader.rest[word.start("word") :])[0]
            if name and self.sheet and self.sheet.exactly(name):
                words.append(name)
                reader.rest = reader.rest[word.start("word") + len(name) :]
            elif is_plain(word["word"]):
                words.append(word["word"])
                reader.take(_WORD)
            else:
                break
        return " ".join(words).strip(", ")

    def rest(self, request: Request) -> Request:
        """Apply the rest of the text: modifiers with their reasons, advantage, a target and labels, in any order."""
        reader = self.reader
        while before := reader.rest:
            if reader.take(COMMENT):
                return _labelled(request, reader.rest)
            if shift := reader.take(SHIFT):
                reason, value = self._words(request), int(shift["sign"] + shift["size"])
                request = request.plus(reason or TYPED, value)
                request = _labelled(request, reason if isinstance(request, Dice) or not value else "")
            elif edge := reader.take(EDGE):
                if isinstance(request, Skill | Reacting):
                    raise Refusal("Advantage and disadvantage are for 1d20. On 3d give a modifier, as in 12+2.")
                request = request.with_edge(1 if edge["better"] else -1)
            elif self._is_versus(request) and (versus := reader.take(VERSUS)):
                request = self._versus(request, under=bool(versus["under"]), over=bool(versus["over"]))
            else:
                request = _labelled(request, self._words(request))
            if reader.rest == before:
                raise stray(before)
        return request


def read(text: str, sheet: Rollables | None = None, is_someone: IsSomeone = _nobody) -> Request:
    """Return the request that the text makes, or refuse it. A name on the sheet takes precedence over dice."""
    text = spelled(text)
    if not text:
        raise Refusal("There is nothing to roll. Try 3d, 1d20+4 or 12.")
    request = _Reading(text, sheet, is_someone).request()
    if isinstance(request, Dice):
        bounded(request.damage.terms)
        return request
    return sheet.modified(request) if sheet and request.from_sheet and not isinstance(request, Reacting) else request


def attempt(text: str, sheet: Rollables | None) -> Request | Refusal:
    """Return the request that the text makes for a character, or else the reason why they cannot make it."""
    try:
        return read(text, sheet)
    except Refusal as refusal:
        return refusal


def followed_by(request: Request, words: str) -> Request:
    """Return the request with the modifiers and labels that `split_name` left over."""
    reading = _Reading(words, None)
    reading.reader.rest = words
    return reading.rest(request)
