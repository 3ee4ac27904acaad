from importlib.resources import files
from xml.etree import ElementTree

import pytest

from narrator.publish import pictures
from narrator.publish.palette import INK, PALETTE, PAPER, SOFT_INK, font_bytes
from narrator.telling.cast import CAST
from rules import GAMES, Card, standard_deck

PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
DRAWINGS = [
    file for folder in (files("narrator.publish") / "drawings").iterdir() for file in folder.iterdir()
]


def elements(svg):
    return [(node.tag.split("}")[1], node) for node in ElementTree.fromstring(svg).iter()]


def tags(svg):
    return {tag for tag, _ in elements(svg)}


def lettering(svg):
    return "".join(ElementTree.fromstring(svg).itertext()).strip()


def contrast(*colours):
    def luminance(colour):
        channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def test_every_board_card_has_its_own_drawing_with_no_lettering():
    drawn = [pictures.card_svg(card) for card in standard_deck("board").cards]
    assert len(set(drawn)) == 43
    assert not any("text" in tags(svg) for svg in drawn)


def test_every_teller_and_game_has_its_own_picture():
    drawn = [
        *map(pictures.face_svg, CAST),
        *map(pictures.game_svg, GAMES),
        pictures.hero_svg(),
        pictures.logo_svg(),
        pictures.back_svg(),
    ]
    assert len(set(drawn)) == len(drawn)


def test_drawings_are_plain_shapes_that_a_strict_policy_allows():
    assert len(DRAWINGS) > 50
    for file in DRAWINGS:
        svg = file.read_text(encoding="utf-8")
        assert tags(svg) <= {"svg", "g", "path", "rect", "circle", "ellipse"}, file.name
        names = {name for _, node in elements(svg) for name in node.attrib}
        assert not any(name in ("style", "id", "class", "href") or name.startswith("on") for name in names)


def test_the_second_deck_shows_its_emoji_and_a_drawn_jolly():
    for card in standard_deck("cards").cards:
        assert lettering(pictures.card_svg(card)) == ("" if card.kind == "jolly" else card.emoji)


@pytest.mark.parametrize("name", ["torch", "once", "back", "wild", "end-sad", "../faces/owl"])
def test_a_users_card_takes_no_drawing_by_its_id(name):
    svg = pictures.card_svg(Card(id=name, name=name, colour="pink"))
    letter = name.strip("./")[0]
    assert lettering(svg) == letter.upper() + letter


@pytest.mark.parametrize(
    ("name", "letters"), [("e\u0301cole", "Éé"), ("7 seas", "7"), ("猫", "猫"), ("<&>", "?"), ("", "?")]
)
def test_a_lettered_tile_for_any_name(name, letters):
    assert lettering(pictures.card_svg(Card(id="x", name=name, colour="blue"))) == letters


def test_an_image_comes_before_an_emoji():
    svg = pictures.card_svg(Card(id="x", name="x", colour="blue", emoji="🐶", image=PIXEL))
    assert [node.get("href") for tag, node in elements(svg) if tag == "image"] == [PIXEL]
    assert lettering(svg) == ""


@pytest.mark.parametrize("image", ["picture.png", f'{PIXEL}" onload="x', "data:text/html;base64,AAAA"])
def test_an_image_that_is_not_embedded_is_left_out(image):
    svg = pictures.card_svg(Card(id="x", name="x", colour="blue", emoji="🐶", image=image))
    assert "image" not in tags(svg)
    assert lettering(svg) == "🐶"


def test_an_emoji_stays_text():
    svg = pictures.card_svg(Card(id="x", name="x", colour="blue", emoji="</text><script>\x00"))
    assert "script" not in tags(svg)
    assert lettering(svg) == "</text><script>"


def test_a_persons_badge_shows_their_initial():
    assert lettering(pictures.initial_svg("<zoë>", 7)) == "Z"


def test_each_colour_has_its_own_shape():
    outlines = {dict(elements(pictures.shape_svg(tone)))["path"].get("d") for tone in PALETTE}
    assert len(outlines) == len(PALETTE)


def test_frames_follow_the_rules():
    board, cards = standard_deck("board"), standard_deck("cards")
    shown = [board["dog"], board["hiding"], board["end-sad"], cards["jolly"]]
    assert [pictures.card_tone(card) for card in shown] == ["blue", "white", "purple", "red"]


@pytest.mark.parametrize("tone", PALETTE)
def test_words_meet_aa_contrast(tone):
    swatch = PALETTE[tone]
    pairs = [(INK, swatch.strong), (swatch.deep, swatch.tint), (swatch.deep, PAPER), (SOFT_INK, PAPER)]
    assert min(contrast(*pair) for pair in pairs) >= 4.5


def test_the_font_is_truetype():
    assert font_bytes().startswith(b"\x00\x01\x00\x00")
