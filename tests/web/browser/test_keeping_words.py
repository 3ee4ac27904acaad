"""A child's words survive every slip, and the table shows what she needs to see."""

import pytest

pytestmark = pytest.mark.browser

BOX = "#desk textarea"


def told_by_people(child):
    return [turn.text for turn in child.saved().turns if turn.source == "human"]


def test_words_survive_an_idea_a_new_tab_and_undo(visit):
    child = visit()
    child.sit_down(game="solo", options=["solvable"])
    child.until(BOX)
    child.step()
    child.until(BOX)
    page, first = child.page, child.told[0]
    page.fill(BOX, "my own wurds")
    for _ in range(2):
        child.press(child.button("Ideas"))
        idea = page.locator(".ideas .idea").last
        offered = idea.inner_text().removesuffix("mock").strip()
        child.press(idea)
        assert page.input_value(BOX) == f"my own wurds {offered}"

    url, context = page.url, page.context
    page = child.page = context.new_page()
    context.pages[0].close()
    page.goto(url)
    assert page.input_value(BOX) == f"my own wurds {offered}"

    child.play(child.button("Undo"))
    assert not page.locator(BOX).count() and told_by_people(child) == [first]
    child.press(child.button("Undo"))
    version = child.state("version")
    child.press(child.button("Take it back"))
    child.wait(after=version)
    assert told_by_people(child) == [] and page.input_value(BOX) == first
    child.tell("")
    child.until(BOX)
    assert page.input_value(BOX) == f"my own wurds {offered}"

    page.goto(child.url)
    child.press(child.button("Delete"))
    child.press(page.locator("dialog").get_by_role("button", name="Delete"))
    page.locator("#saves").wait_for(state="hidden")
    assert "wurds" not in page.evaluate("JSON.stringify(localStorage)")


def test_a_refused_ending_comes_back_with_its_tip_and_undoing_a_win_asks_first(visit, server, endings):
    child = visit()
    page = child.page
    child.sit_down(game="solo", options=["solvable"], seed=3)
    child.until("#desk h2:text('ending')")
    assert page.inner_text("#lead").strip("\xa0\u200b") == child.told[-1]
    right, wrong = child.words(), endings["sad" if "happy" in page.inner_text("#desk h2") else "happy"]
    child.tell(wrong)
    tip = page.inner_text(".verdict .note")
    child.play(child.button("Tell it again"))
    server.stop()
    server.start()
    page.evaluate("localStorage.clear()")
    page.reload()
    assert (page.input_value(BOX), page.inner_text("#desk .note")) == (wrong, tip)

    page.fill(BOX, "")
    child.tell(right)
    child.play(child.button("Hooray!"))
    page.get_by_text("Your story is called").wait_for()
    child.press(child.button("Undo"))
    child.press(child.button("Keep the ending"))
    assert child.saved().finished
    child.press(child.button("Undo"))
    child.press(child.button("Take it back"))
    assert page.input_value(BOX) == right
    child.tell("")
    child.play(child.button("Hooray!"))
    page.get_by_text("Your story is called").wait_for()
    title = child.saved().title
    page.goto(child.url)
    assert page.inner_text(".save b") == title


def test_stopping_a_solo_story_is_clearly_asked_and_is_no_loss(visit):
    child = visit()
    child.sit_down(game="solo")
    child.until("#offers :text('Stop here')")
    child.press(child.button("Stop here"))
    assert child.page.locator("dialog button").all_inner_texts() == ["Go on playing", "Stop here"]
    child.press(child.page.locator("dialog button").last)
    assert child.page.inner_text(".finale h2") == "Ada stopped the story here."


def test_on_a_shared_screen_a_hand_can_be_hidden_and_a_new_card_is_shown_to_its_owner(visit):
    children = visit("phone", "touch")
    page = children.page
    children.sit_down(people=["Ada", "Ben"], players=2)
    children.play(children.button("Show my cards"))
    children.play(children.button("Hide my cards"))
    assert page.locator("#hand .card").count() == page.locator("#hand .card.back").count() > 0
    children.until("dialog .drawn")
    assert page.locator("dialog .card").count() == 1
    assert page.locator("#hand .card").count() == page.locator("#hand .card.back").count()


IN_SIGHT = """element => { const box = element.getBoundingClientRect();
    return box.top >= 0 && box.bottom <= innerHeight }"""
BROKEN_WORDS = """all => all.flatMap((name) => [...name.textContent.matchAll(/[^ -]+/g)].filter((word) => {
    const range = new Range();
    range.setStart(name.firstChild, word.index);
    range.setEnd(name.firstChild, word.index + word[0].length);
    return range.getClientRects().length > 1
        || range.getBoundingClientRect().width > name.parentNode.offsetWidth;
}).map(String))"""


def test_a_small_phone_shows_the_newest_turn_and_whole_card_names(visit):
    child = visit("phone", "touch")
    page = child.page
    page.set_viewport_size({"width": 360, "height": 620})
    page.goto(child.url)
    play, form = (page.locator(part).bounding_box() for part in ("#begin button", "#settings"))
    assert play["y"] >= form["y"] + form["height"]

    child.sit_down()
    for _ in range(2):
        for part in ("#hand .playable", BOX):
            child.until(part)
            page.locator(part).first.scroll_into_view_if_needed()
            if said := child.saved_pieces():
                assert said[-1] in page.inner_text("#latest")
                assert page.locator("#latest").evaluate(IN_SIGHT)
        child.step()
    child.until("#hand .playable")
    page.evaluate("""async () => {
        const { cardFace } = await import("/static/js/table/cards.js");
        const names = ["thunderstorm", "hippopotamus", "message in a bottle", "mountains", "playground"];
        const cards = names.map((name) => cardFace({ name, tone: "blue", picture: "/art/back.svg" }));
        document.getElementById("hand").append(...cards);
    }""")
    assert page.locator("#hand .name").evaluate_all(BROKEN_WORDS) == []
