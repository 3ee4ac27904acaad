"""A teacher's own words, from the box that they are pasted in to the table and the printer."""

import re

import pytest

pytestmark = pytest.mark.browser

LIST = """Week 3 spellings
Test on Friday
believe - to think it is true
swam
decide
enormous
peculiar
reluctantly
courage
imagine
cave
"""
NO_ARTICLE = re.compile(
    r"\b(?:the|an?) (?:believe|swam|decide|reluctantly|imagine)\b(?! card)", re.IGNORECASE
)


def keep(teacher):
    page = teacher.page
    teacher.button("Your words").click()
    page.locator("dialog textarea").fill(LIST)
    teacher.button("Show the cards").click()
    page.get_by_text("Left out line 2").wait_for()
    assert page.get_by_label("Part of speech 6").input_value() == "adverb"
    return page


def test_words_are_corrected_kept_printed_and_removed(visit):
    teacher = visit()
    teacher.page.goto(teacher.url)
    for last in ("cavern", "canyon"):
        page = keep(teacher)
        page.get_by_label("Word 9").fill(last)
        if last == "cavern":
            teacher.inspect("your-words")
        teacher.button("Keep these cards").click()
        page.locator(
            "[data-key=deck] option:checked", has_text="(2)" if last == "canyon" else "Week 3"
        ).wait_for(state="attached")

    for link, shown in (("Class worksheet", "hand"), ("Cards to cut out", "to think it is true")):
        with page.expect_popup() as opened:
            page.get_by_role("link", name=link).click()
        paper = opened.value
        paper.get_by_role("button", name="Print").wait_for()
        assert shown in paper.inner_text("body")
        names = paper.locator("figcaption").all_inner_texts()
        assert "canyon" in names if "Cards" in link else len(set(names)) == len(names) > 5

    teacher.button("Remove this deck").click()
    assert page.locator("[data-key=deck] option", has_text="Week 3").count() == 2
    teacher.button("Remove it").click()
    page.locator("[data-key=deck] option", has_text="(2)").wait_for(state="detached")


def test_a_verb_is_asked_for_without_an_article(visit):
    child = visit()
    verbs = b"believe\nswam\ndecide\nimagine\nreluctantly\nbreathe\narrive\nwrote"
    file = {"name": "verbs.txt", "mimeType": "text/plain", "buffer": verbs}
    deck = child.page.request.post(f"{child.url}api/decks", multipart={"files": file, "game": "continue"})
    child.sit_down(game="continue", deck=deck.json()["id"])
    child.play(child.page.locator("#hand .playable:not([aria-label^='jolly' i])").first)
    assert re.fullmatch("Tell about “[a-z]+”", child.page.inner_text("#desk h2"))
    assert not NO_ARTICLE.search(child.page.inner_text("body"))
    child.inspect("verbs")
