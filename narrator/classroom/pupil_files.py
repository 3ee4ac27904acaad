"""A .txt or .docx file for each pupil: whose it is, which card, and which lines are the ending."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import PurePosixPath
from typing import NamedTuple

from narrator.classroom.headers import sets_the_task
from narrator.files import cell_text
from narrator.judging import read_mood
from narrator.text import words

_LABEL = (
    r"(?P<name>(?:(?:my|your|full|first|(?:pupil|student|child)(?:['’]s)?) )?name|pupil|student|by|author)"
    r"|(?P<surname>surname|(?:last|family) name)"
    r"|(?P<card>(?:(?:my|your) )?(?:end(?:ing)? )?card|mood|type of ending)"
    r"|(?P<ending>(?:(?:my|your|the|story) )?ending|(?:my |your )?answer)"
    r"|(?P<story>(?:the )?story so far|(?:story )?(?:opening|starter|beginning))"
    r"|date|class|year|group|title|task|lo|walt|word count"
    r"|teacher|(?:teacher(?:['’]s)? )?(?:comments?|feedback)"
)
_FIELD = re.compile(rf"\b(?:{_LABEL})(?: *[:=]| *_+| *\t| [-–] )", re.IGNORECASE)
# Only the cards' printed names: Joy and Hope are pupils.
_MOOD = r"(?P<card>happy|sad|scary|surprise)(?:[ -]end(?:ing)?)?s?"
_NOT_A_NAME = re.compile(
    r"\b(?:my|the|a(?= )|of|story|stories|end(?:ing)?s?|doc(?:ument)?|untitled"
    r"|(?:home)?work|worksheet|writing|draft|final|copy|version|scan|class|year|table|group"
    r"|submissions?|assignment|english|task)\d*\b",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b(?:worksheet|homework|endings|(?:story|my|an) ending|(?:year|grade|class) \d)", re.IGNORECASE
)
# How Canvas, Moodle and Blackboard name what is handed in.
_HANDED_IN = re.compile(
    r"([a-z-]+)(?:_(?:late|LATE))?_\d+_(?:\d+_.*|text)|(.+?)_\d+_assignsubmission.*|.+_(.+)_attempt_\d{4}-.*"
)
_MONTH = (
    r"(?:(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|oct(?:ober)?"
    r"|(?:sept?|nov|dec)(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"(?:\w+day,? (?:the )?)?(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}|\d\d?[./-]\d\d?[./-]\d+)"
_PERSON = r"(?!(?i:class|year|grade|room)\b)[^\W\d_a-z][^\W\d_]*(?:[ '’-][^\W\d_a-z][^\W\d_]*){0,3}?"
# What pupils put at the top of the page in their own way, and the same with a label.
_UNLABELLED = [
    (re.compile(line), labelled)
    for line, labelled in (
        (rf"(?i)({_DATE}(?:,? \d{{4}})?)", r"Date: \1"),
        (rf"(?i)my (?:end )?card (?:is|was) {_MOOD}[.!]?", r"Card: \1"),
        (rf"(?i)i (?:had|got) (?:the|a) {_MOOD} card[.!]?", r"Card: \1"),
        (rf"(?:Name|My name is) ({_PERSON})\.?", r"Name: \1"),
        (rf"({_PERSON})[ ,(–-]+((?i:class |year |y)\d\w?|\d[A-Z]{{1,2}})\)?", r"\1\nClass: \2"),
        (rf"({_PERSON})(?:, | [-–] | \()(?i:{_MOOD})\)?", r"\1\nCard: \2"),
    )
]


class PupilWork(NamedTuple):
    name: str
    card: str
    ending: str
    story: str = ""
    rest: str = ""
    """Titles, comments and struck-out words: never judged, but looked at for the private look."""
    heard: str = ""
    """The warning on an ending that came from a recording."""


def _likeness(text: str) -> int:
    """How like a person's name: 3 for "Ann Lee", 2 for "Ann", 1 for other words, 0 for "My ending"."""
    parts = text.split()
    if not parts or _NOT_A_NAME.search(text):
        return 0
    if len(parts) > 4 or not all(re.fullmatch(r"[^\W\d_][^\d_!?:]*", p) and p[0].isupper() for p in parts):
        return 1
    return 2 + (len(parts) > 1)


def _name_and_card(part: str) -> tuple[str, str]:
    if handed_in := _HANDED_IN.fullmatch(part):
        return handed_in[handed_in.lastindex or 0], ""
    part = cell_text(part.replace("_", " "))
    for pattern in (
        f"(?P<name>){_MOOD}",
        rf"(?P<name>.+?)[ ,(–-]+{_MOOD}\)?",
        rf"{_MOOD}[ ,–-]+(?P<name>.+)",
    ):
        if found := re.fullmatch(pattern, part, re.IGNORECASE):
            return found["name"], found["card"].lower()
    return part, ""


def names_and_cards(paths: Sequence[PurePosixPath]) -> Iterator[tuple[str, str]]:
    """What each path says: `Ann Lee - sad.docx`, `sad/Ann Lee.txt` or `Ann Lee/ending.txt`."""
    parsed = [[_name_and_card(part) for part in (path.stem, *reversed(path.parent.parts))] for path in paths]
    pieces = [re.split(" [-–] ", parts[0][0]) for parts in parsed]
    uses = Counter(piece for stem in pieces for piece in set(stem))
    neighbours = Counter(path.parent for path in paths)

    for path, parts, stem in zip(paths, parsed, pieces, strict=True):
        # What most of the files are called is the task.
        own = [piece for piece in stem if uses[piece] <= max(len(paths) // 2, 1)]
        name = max(own, key=_likeness, default="")
        folder = max((part for part, _ in parts[1:]), key=_likeness, default="")
        alone = neighbours[path.parent] == 1 and _likeness(folder) == 3
        if alone or _likeness(name) < min(_likeness(folder), 2):
            name = folder
        yield name if _likeness(name) else parts[0][0] or path.stem, next((c for _, c in parts if c), "")


def _fields(line: str) -> list[tuple[str, str]]:
    """A line as labels and values: "Name: Ann   Card: sad" has two. Plain writing has the label ""."""
    labels = list(_FIELD.finditer(line))
    while labels and not re.search(r"(?:^\W*|\t|  |[|·•] )$", line[: labels[0].start()]):
        del labels[0]
    writing = next(
        (at for at, label in enumerate(labels) if label.lastgroup in ("ending", "story")), len(labels)
    )
    labels = labels[: writing + 1]
    starts = [label.start() for label in labels] + [len(line)]
    found = [("other" if labels else "", line[: starts[0]])]
    found += [
        (m.lastgroup or "other", line[m.end() : end]) for m, end in zip(labels, starts[1:], strict=True)
    ]
    cleaned = [(label, cell_text(re.sub(r"_{2,}|\.{5,}|…{2,}", " ", value))) for label, value in found]
    return [(label, value) for label, value in cleaned if value or label not in ("", "other")]


def _labelled(line: str) -> str:
    found = ((pattern.fullmatch(line.strip()[:200]), labelled) for pattern, labelled in _UNLABELLED)
    return next((match.expand(labelled) for match, labelled in found if match), line)


def _lines(text: str) -> Iterator[str]:
    """A box with its labels above its values is read as if they stood side by side."""
    top = text.strip("\n").split("\n")
    lines = iter("\n".join([*map(_labelled, top[:6]), *top[6:]]).split("\n"))
    for line in lines:
        labels = [cell.strip(" :") for cell in line.split("\t")]
        if len(labels) < 2 or not all(re.fullmatch(_LABEL, label, re.IGNORECASE) for label in labels):
            yield line
            continue
        below = next(lines, "")
        if below.count("\t") == len(labels) - 1:
            yield from map("{}: {}".format, labels, below.split("\t"))
        else:
            yield from (line, below)


def labelled_pupils(text: str) -> int:
    return sum(label == "name" for line in text.split("\n", 500)[:500] for label, _ in _fields(line[:300]))


def read_work(text: str, margins: str, name: str, card: str) -> Iterator[PupilWork]:
    """One pupil's, or several where a file has a "Name:" line for each. Labels win over the file's name."""
    head = [(label or "margin", value) for line in _lines(margins) for label, value in _fields(line)]
    fields: list[tuple[str, str]] = []
    for label, value in (field for line in _lines(text) for field in _fields(line)):
        if label == "name" and value and any(kind == "name" and v not in ("", value) for kind, v in fields):
            yield _work(head + fields, name, card)
            fields = []
        fields.append((label, value))
    yield _work(head + fields, name, card)


def _work(fields: list[tuple[str, str]], name: str, card: str) -> PupilWork:
    given: dict[str, str] = {}
    lines: list[str] = []
    rest: list[str] = []
    waiting = ""
    for at, (label, value) in enumerate(fields):
        more = any(v and kind in ("", "ending") for kind, v in fields[at + 1 : at + 40])
        heading = len(value.split()) <= 8 and not value.endswith((*'.!?,"”',))
        if not label and waiting and more and (heading or waiting == "story"):
            label = waiting  # the value is on the line below its label
        waiting = label if not value and label != "ending" else ""
        if label == "ending" or (not label and more and sets_the_task(value)):
            rest += lines + [value] * (not label)
            lines = [value] * bool(label and value)
        elif label in ("name", "surname", "card", "story"):
            given[label] = value.strip(" ,;|") or given.get(label, "")
        elif (
            heading
            and (more or lines)
            and not (lines and more)
            and _is_their_name(value, name, first=not lines)
        ):
            name = max(name, value.removeprefix("by ").removeprefix("By "), key=_likeness)
        elif label:
            rest.append(value)
        elif lines or not more or not heading:
            lines.append(value)
        elif read_mood(value) and (len(words(value)) > 1 or not value.isupper()):
            card = card or value
        else:
            (rest if _TITLE.search(value) or fields[at + 1][0] else lines).append(value)
    name = f"{given.get('name') or name} {given.get('surname', '')}".strip()
    return PupilWork(
        name, given.get("card") or card, "\n".join(lines), given.get("story", ""), "\n".join(rest)
    )


def _is_their_name(line: str, name: str, *, first: bool) -> bool:
    """The name that the file's name gives, perhaps run together, or any name if that gives none."""
    signed = line.lower().startswith("by ")
    line = line[3:] if signed else line
    parts, known = words(line), words(name)
    if not 0 < len(parts) <= 4:
        return False
    if "".join(known) in map("".join, permutations(parts)) or parts == known[:1]:
        return True
    if _likeness(name) < 2 and _likeness(line) > 1:
        return signed or "".join(known).endswith(parts[0]) or (first and _likeness(line) == 3)
    return _likeness(line) > 1 and (signed or (parts[0] == known[0] and len(known) == 1))
