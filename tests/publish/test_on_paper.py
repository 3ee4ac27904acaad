"""What only a browser can tell: real sizes, page breaks and words that fit."""

import re
import shutil

import pytest

from narrator.decks import build_deck, read_words
from narrator.publish.book import storybook
from narrator.publish.printables import printable
from rules import GAMES, Deck, standard_deck

pytestmark = pytest.mark.browser

PIXELS_PER_MM = 96 / 25.4
QUIET = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OVERFLOWING = """boxes => boxes
    .filter(box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
    .map(box => box.innerText)"""


@pytest.fixture(scope="module")
def show():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page()

        def show(html):
            page.goto("about:blank")
            page.emulate_media(media="print")
            page.set_content(html)
            page.evaluate("document.fonts.ready")
            return page

        yield show
        browser.close()


def pages(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def millimetres(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["width"] / PIXELS_PER_MM, box["height"] / PIXELS_PER_MM


@pytest.mark.parametrize("size", ["large", "small"])
@pytest.mark.parametrize(
    ("family", "parts"),
    [
        ("board", ["cards", "board", "rules", "worksheet", "answer"]),
        ("cards", ["cards", "rules", "worksheet"]),
    ],
)
def test_each_sheet_is_one_page_on_either_paper(family, parts, size, show):
    page = show(printable(standard_deck(family), parts, size=size, backs=True))
    assert page.eval_on_selector_all(".sheet, figcaption", OVERFLOWING) == []
    assert pages(page, "A4") == pages(page, "Letter") == page.locator(".sheet").count()


@pytest.mark.parametrize(("size", "side"), [("large", 44), ("small", 24.5)])
def test_a_card_fits_its_space(size, side, show):
    page = show(printable(standard_deck("board"), size=size))
    assert millimetres(page, ".card") == pytest.approx((side, side), abs=0.1)
    assert millimetres(page, ".space") == pytest.approx((side + 2, side + 2), abs=0.1)


@pytest.mark.parametrize("family", ["board", "cards"])
def test_long_names_fit_their_cards(family, show):
    names = [
        "MEADOW MAMMOTH",
        "woodworm-mum",
        "hippopotamuses",
        "the mummy of the mammoth",
        "m" * 40,
        "图书馆" * 4,
    ]
    names += ["a very important marmalade sandwich cake", "Donaudampfschifffahrt"]
    deck = standard_deck(family).model_dump()
    for number, card in enumerate(deck["cards"]):
        card["name"] = names[number % len(names)]
    page = show(printable(Deck.model_validate(deck), ["cards", "worksheet"]))
    assert page.eval_on_selector_all(".sheet, figcaption", OVERFLOWING) == []


@pytest.mark.parametrize("game", ["solo", "continue"])
def test_meanings_and_a_long_opening_fit(game, show):
    meaning = (
        "a mountain with a hole at the top where melted rock and ash come out from deep under the ground"
    )
    words = "".join(f"word{n} - {meaning[: 4 + n * 8]}\n" for n in range(13))
    deck = build_deck(read_words(words.encode(), "words.txt"), game)
    page = show(printable(deck, ["cards", "worksheet"], ending="sad", opening=(meaning * 6)[:500]))
    assert page.eval_on_selector_all(".sheet, figcaption, .meaning", OVERFLOWING) == []
    assert pages(page, "A4") == pages(page, "Letter") == page.locator(".sheet").count()


def test_the_print_button_prints_and_is_not_printed(show):
    page = show(printable(standard_deck("cards"), ["rules"]))
    assert not page.locator("#print").is_visible()
    page.emulate_media(media="screen")
    page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    page.get_by_role("button", name="Print").click()
    assert page.evaluate("window.printed")


@pytest.mark.parametrize("game", GAMES)
def test_a_storybook_fits_a_phone_and_a_few_pages(game, played, show):
    page = show(storybook(played(game)))
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    pieces = page.locator(".piece").count()
    assert max(pages(page, "A4"), pages(page, "Letter")) <= 2 + pieces // 5
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
