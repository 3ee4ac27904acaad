"""The same words, written in the ways that teachers write them."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from narrator.decks import build_deck, read_words
from narrator.english import mention, stock_clause
from narrator.errors import UserError

WORDS = ["volcano", "lava", "café", "island", "scientist", "helicopter", "map", "tent", "rope"]


def each(form):
    return "".join(form.format(word=word, n=n, letter=chr(96 + n)) + "\n" for n, word in enumerate(WORDS, 1))


LIST = each("{word}")


def pictures(text, name, game="remember"):
    deck = build_deck(read_words(text.encode() if isinstance(text, str) else text, name), game)
    return {card.name: card for card in deck.cards if card.is_picture}


FORMS = {
    "plain.txt": LIST,
    "spaced-out.txt": each("  {word} \n"),
    "repeated.txt": LIST + "Lava\nmap\n",
    "commas.txt": ", ".join(WORDS),
    "commas-and.txt": ", ".join(WORDS[:-1]) + " and rope.",
    "trailing-commas.txt": each("{word},"),
    "spaces.txt": " ".join(WORDS[:5]) + "\n" + " ".join(WORDS[5:]),
    "grid.txt": "\n".join("\t".join(WORDS[n : n + 3]) for n in (0, 3, 6)),
    "numbers.txt": each("{n}. {word}"),
    "bare-numbers.txt": each("{n} {word}"),
    "word-numbers.txt": each("{n}.\t{word}"),
    "letters.txt": each("{letter}) {word}"),
    "boxes.txt": each("☐ {word}"),
    "articles.txt": each("the {word}"),
    "markdown.md": "# Hot places\n\n" + each("- **{word}**"),
    "table.md": "| word | emoji |\n|---|---|\n" + each("| {word} | 🌋 |"),
    "meanings.txt": each("{word} - a thing, quite big"),
    "short-meanings.txt": each("{word}: hot, red, big"),
    "bracketed.txt": each("{word} (noun)"),
    "labelled.txt": f"Monday: {', '.join(WORDS[:4])}\nTuesday: {', '.join(WORDS[4:])}\n",
    "title.txt": "Week 12 words\n" + LIST,
    "title-with-comma.txt": "Oak class, week 3\n" + LIST,
    "title-apart.txt": "Eruptions\n\n" + LIST,
    "title-underlined.txt": "Eruptions\n=========\n" + LIST,
    "title-over-bullets.txt": "Eruptions\n" + each("• {word}"),
    "one-column.csv": "Word\n" + LIST,
    "no-headings.csv": each("{word},a long meaning of it"),
    "teacher.csv": "Vocabulary word,Definition,Part of speech\n" + each('{word},"big, hot",noun'),
    "spellings.csv": "Spelling,Meaning\n" + each("{word},a thing"),
    "own-heading.csv": "No.,Topic thing,Colour\n" + each("{n},{word},"),
    "languages.csv": "French,English\n" + each("mot,{word}"),
    "excel.csv": "sep=;\nOak class;;\n;;\nWord;Color;Copies\n" + each("{word};;1.0") + "Total;;9\n",
    "tabs.tsv": "emoji\tword\n" + each("\t{word}"),
    "words.toml": f"words = {WORDS}",
    "pasted.toml": f"```toml\nwords\xa0= {WORDS}\n```",
    "cards.toml": each('[[cards]]\nword = "{word}"\ndefinition = "hot"'),
    "words.json": json.dumps(WORDS),
    "title-and-date.txt": "Spelling List: Week 3\nTest on Monday 2nd May\n" + each("{n}. {word}"),
    "instruction.txt": "Name: ______\nLook, say, cover, write, check.\n\n" + LIST + "\nGood luck!",
    "topics.txt": "Heat\n" + LIST.replace("scientist", "\nCamping\nscientist"),
    "bare-heading.txt": "Nouns\n" + LIST,
    "dashes.txt": each("{n} - {word}"),
    "word-bullets.txt": each("\uf0b7\t{word}"),
    "two-columns.txt": "".join(f"{a}     {b}\n" for a, b in zip(WORDS[:8:2], WORDS[1::2], strict=True))
    + "rope",
    "flash-cards.txt": each("{word}\ta hot thing"),
    "dictionary.txt": each("{word} n. a hot thing"),
    "cards-on-one-line.txt": each("{word},a hot thing").replace("\n", ";"),
    "meaning-below.txt": each("{word}\nit is hot, or not\n"),
    "slashes.txt": each("{word} / un mot"),
    "pronounced.txt": each("{word} /wɜːd/ n. a hot thing"),
    "dashes-between.txt": " - ".join(WORDS),
    "dashed-label.txt": f"Nouns - {', '.join(WORDS)}",
    "days.txt": "Monday\n" + LIST.replace("island", "Tuesday\nisland").replace("map", "Friday\nmap"),
    "bonus.txt": LIST.replace("tent", "Bonus\ntent"),
    "signed.txt": LIST + "\nMr Hill",
    "look-cover-write.txt": "Spellings\nWord\tLook\tCover\tWrite\n" + each("{word}\t\t\t"),
    "keyed.toml": each('[cards."{word}"]\nemoji = "🌋"'),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_words(name):
    assert list(pictures(FORMS[name], name)) == WORDS


def test_days_that_stand_together_are_words():
    assert len(pictures("Monday\nTuesday\nFriday\n" + LIST, "days.txt")) == 3 + len(WORDS)


def test_two_words_in_one_entry_make_one_card():
    cards = pictures(LIST + "occasion(ally)\nwoman/women", "list.txt")
    assert (cards["occasion"].other_names, cards["occasion"].meaning) == (("occasionally",), "")
    assert cards["woman"].other_names == ("women",)


def test_a_table_of_verb_forms_has_no_card_for_its_headings():
    cards = read_words(b"Infinitive,Past simple\nfly,flew\nring,rang\n", "verbs.csv").cards()
    assert [(c.name, c.part_of_speech) for c in cards] == [
        (w, "verb") for w in ("fly", "flew", "ring", "rang")
    ]


def test_a_column_or_a_sheet_that_holds_no_words_is_left_out_and_named():
    book = Workbook()
    book.active.append(["Made by Oak class"])
    sheet = book.create_sheet("Words")
    for row in (["Nouns", "Verbs", "Checked"], ["mast", "sail", "yes"]):
        sheet.append(row)
    book.save(data := io.BytesIO())
    listed = read_words(data.getvalue(), "words.xlsx")
    assert [word.name for word in listed.words] == ["mast", "sail"]
    assert listed.notes == ["Left out the sheet “Sheet”.", "Left out the column “Checked”."]


def test_a_word_mat_has_a_list_in_each_cell():
    def row(*cells):
        lines = ("".join(f"<p><r><t>{word}</t></r></p>" for word in cell.split()) for cell in cells)
        return f"<tr>{''.join(f'<tc>{cell}</tc>' for cell in lines)}</tr>"

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        table = row("Nouns", "Verbs") + row("mast deck", "sail row")
        archive.writestr("word/document.xml", f"<document><tbl>{table}</tbl></document>")
    parts = {card.name: card.part_of_speech for card in read_words(data.getvalue(), "mat.docx").cards()}
    assert parts == {"mast": "noun", "deck": "noun", "sail": "verb", "row": "verb"}


@pytest.mark.parametrize(
    ("text", "doubt"), [("Pirates\n" + LIST, "“Pirates”"), (each("{word} cat"), "“volcano cat”")]
)
def test_what_the_list_cannot_settle_is_pointed_out(text, doubt):
    (note,) = read_words(text.encode(), "list.txt").notes
    assert doubt in note


@pytest.mark.parametrize("word", ["friendship", "jealousy", "belief"])
def test_an_abstract_word_takes_no_article(word):
    assert stock_clause(pictures(LIST + word, "list.txt")[word]) == f"they thought about {word}"


@pytest.mark.parametrize("word", ["every", "his", "she", "everybody", "don't", "seven"])
def test_a_small_word_of_grammar_is_only_ever_quoted(word):
    card = pictures(LIST + word, "list.txt")[word]
    assert (mention(card), stock_clause(card)) == (f"“{word}”", f"they said “{word}”")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    assert list(pictures(LIST.replace("\n", line_end).encode(encoding), "words.txt")) == WORDS


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Eruptions\n" + LIST, "Eruptions"),
        ("ice cream\n" + LIST, "ice cream"),
        ("ash\n\n" + LIST, "ash"),
        ("card,🃏\n" + each("{word},🌋"), "card"),
        ("fish and chips, " + ", ".join(WORDS), "fish and chips"),
    ],
)
def test_a_first_word_is_not_taken_for_a_title_or_a_heading(text, first):
    assert list(pictures(text, "words.txt")) == [first, *WORDS]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("columns.csv", "Pink,Green,Blue\nlava,map,a1\ntent,rope,a2\nash,hat,a3\n"),
        ("beside.csv", "lava,pink\nmap,green\n" + LIST),
        ("brackets.txt", "lava (pink)\nmap (Green)\n" + LIST),
        ("sections.txt", "Pink:\nlava\nGreen cards:\nmap\nOthers:\n" + LIST),
        ("lines.txt", "pink: lava, tent, ash\ngreen: map, rope\nblue: king, queen, dog\n"),
        ("groups.toml", f'pink = ["lava"]\ngreen = ["map"]\nwords = {WORDS}'),
    ],
)
def test_colours_however_they_are_given(name, text):
    cards = pictures(text, name)
    assert (cards["lava"].colour, cards["map"].colour) == ("pink", "green")
    assert not {"pink", "green"} & {word.lower() for word in cards}


def test_kinds_from_headings_and_parts_of_speech():
    cards = pictures("Characters,Places\n" + each("{word},{word}s"), "kinds.csv")
    assert (cards["lava"].kind, cards["lavas"].kind) == ("character", "place")
    table = "word,type\nclimb,verb\nenormous,adjective\nto dig,\n" + each("{word},noun")
    cards = pictures(table, "kinds.csv", "never-ending")
    assert (cards["climb"].kind, cards["dig"].kind, cards["scientist"].kind) == (
        "action",
        "action",
        "character",
    )
    assert cards["enormous"].part_of_speech == "adjective"


def test_every_field_of_a_table():
    table = 'word,emoji,colour,kind,other names,phrase,copies\nnewt,🦎,Pink,animal,"eft; lizard",one newt,3\n'
    newt = pictures(table + LIST, "all.csv")["newt"]
    assert (newt.emoji, newt.colour, newt.kind, newt.copies) == ("🦎", "pink", "character", 3)
    assert (newt.other_names, newt.phrase) == (("eft", "lizard"), "one newt")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "Add 8 more words"),
        ("a.csv", "word,meaning\ncat,pet\ndog,pet\n", "has 2 different words.* Add 6 more"),
        ("a.csv", "word,colour\n" + each("{word},red"), "row 2: 'red' is not a card colour"),
        ("a.csv", "word,emoji\n" + each("{word},??"), "row 2: the emoji was lost"),
        ("a.csv", "word,copies\n" + each("{word},many"), "row 2: copies must be a number"),
        ("a.csv", "word,colour\nlava,pink\nlava,blue\n" + LIST, "row 3: lava is already a pink card"),
        ("a.csv", "colour,emoji\nblue,🌋\n", "needs a column headed 'word'"),
        ("a.txt", '"' + LIST, "quotation mark left open"),
        ("a.txt", LIST + "the quick brown fox jumps over the lazy dog again", "line 10: .* too long"),
        ("a.txt", "".join(f"w{n}\n" for n in range(301)), "301 words"),
        ("a.txt", "".join(f"w{n}," for n in range(5000)), "5000 words"),
        ("a.html", "<html>" + LIST, "not a word list"),
        ("a.xlsx", "PK\x03\x04" + LIST, "is damaged"),
        ("a.toml", "words = [“lava”]", "straight quotation marks"),
        ("a.toml", f"version = 3\nwords = {WORDS}", "newer"),
        ("a.toml", '[[cards]]\nname = "lava"\ncolur = "pink"', "card 1: a card has no 'colur'"),
        ("a.toml", 'words = [["lava"]]', "card 1: its name must be one piece of text"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, text, message):
    with pytest.raises(UserError, match=message):
        pictures(text, name)


def test_the_examples_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "decks.md").read_text(encoding="utf-8")
    _, words, table, toml = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)
    cards = pictures(words + "Things:\n" + LIST, "words.txt", "solo")
    assert (cards["helicopter"].emoji, cards["scientist"].colour, cards["climb"].kind) == (
        "🚁",
        "blue",
        "action",
    )
    assert pictures(table + LIST, "words.csv")["beach"].other_names == ("shore", "seaside")
    assert pictures(toml, "words.toml", "solo")["pilot"].kind == "character"
