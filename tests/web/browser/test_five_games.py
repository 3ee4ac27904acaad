"""Each game, played to its end through the page."""

import pytest

pytestmark = pytest.mark.browser


def open_storybook(child):
    child.page.goto(child.page.get_by_role("link", name="Open the storybook").evaluate("link => link.href"))


def test_never_ending_stories_from_the_start_page_to_the_storybook(visit):
    child = visit("desktop", "mouse")
    page = child.page
    page.goto(child.url)
    child.type(page.get_by_label("Name of player 1"), "Ada")
    child.press(page.get_by_text("Early"))
    child.press(page.get_by_text("More choices"))
    child.type(page.get_by_label("Deal number"), "1")
    assert page.get_by_label("Who begins?").locator("option").first.inner_text() == "Ada"
    child.inspect("start")
    child.press(child.button("Let's play!"))

    child.wait()
    child.inspect("never-ending-dealt")
    child.until("#desk textarea")
    child.step()
    child.until("button.space")
    child.inspect("never-ending-spaces")
    child.until("#desk textarea")
    assert page.inner_text("#lead").strip("\xa0\u200b") in " ".join(child.saved().text.split())
    child.inspect("never-ending-writing")
    game = child.play_to_the_end()
    assert (game.game, game.seed, game.level, game.tellers[0].name) == ("never-ending", 1, "early", "Ada")
    assert game.ending.verdict == "match"
    assert page.locator("#pages mark").count() >= len(child.told)
    child.inspect("never-ending-over")

    open_storybook(child)
    assert child.told[0] in page.inner_text("body")
    child.inspect("storybook")


def test_solo_stories_by_keyboard_alone(visit, endings):
    child = visit("desktop", "keyboard")
    page = child.page
    page.goto(child.url)
    child.reach(page.get_by_role("radio", name="Never Ending Stories"))
    page.keyboard.press("ArrowRight")
    child.reach(page.get_by_label("Solvable"))
    page.keyboard.press("Space")
    child.press(page.get_by_text("More choices"))
    child.type(page.get_by_label("Deal number"), "3")
    child.press(child.button("Let's play!"))
    child.wait()

    child.press(child.button("How to play"))
    child.inspect("how-to-play")
    page.keyboard.press("Escape")
    child.until("#desk h2:text('ending')")
    wrong = endings["sad" if "happy" in page.inner_text("#desk h2") else "happy"]
    child.tell(wrong)
    assert page.inner_text(".verdict h2").startswith("Not quite")
    child.inspect("verdict")
    child.play(child.button("Tell it again"))
    child.until("#desk textarea")
    assert page.input_value("#desk textarea") == wrong
    child.reach(page.locator("#desk textarea"))
    page.keyboard.press("ControlOrMeta+A")
    child.tell(wrong)
    child.play(child.button("We think it fits"))
    game = child.play_to_the_end()
    assert (game.game, game.winners, game.turns[-1].overruled) == ("solo", (0,), True)


def test_continue_the_story_on_a_shared_phone(visit):
    children = visit("phone", "touch")
    page = children.page
    children.sit_down(game="continue", people=["Ada", "Ben"], players=3)
    for _ in range(3):
        children.until("#offers :text('Show my cards')")
        assert page.locator("#hand .card").count() == page.locator("#hand .card.back").count() > 0
        children.until("#desk textarea")
        children.step()
    children.inspect("continue-passing")
    children.until("#hand .playable")
    children.inspect("continue-choosing")
    game = children.play_to_the_end()
    assert page.locator(".scores tbody td").all_inner_texts() == [str(score) for score in game.scores]
    children.inspect("continue-over")
    open_storybook(children)
    children.inspect("storybook-continue")


def test_remember_the_story_on_a_tablet(visit):
    child = visit("tablet", "touch")
    page = child.page
    child.sit_down(game="remember", players=2, difficulty="easy")
    child.until("#offers :text('hide it')")
    child.inspect("remember-listening")
    child.step()
    assert not any(piece in page.content() for piece in child.saved_pieces())
    child.inspect("remember-retelling")
    child.step()
    assert page.inner_text(".verdict h2") == "Well remembered!"
    assert child.play_to_the_end().winners == (0,)
    child.inspect("remember-over")


def test_pizza_by_key_on_a_whiteboard(visit):
    child = visit("whiteboard", "keyboard")
    child.sit_down(game="pizza", players=3, difficulty="easy")
    child.until(".slap")
    child.inspect("pizza-race")
    child.page.reload()
    child.until(".finale")
    game = child.saved()
    assert game.finished
    assert any(turn.kind == "slap" and turn.seat == 0 and turn.named for turn in game.turns)
    assert game.scores[0] > 0
    child.inspect("pizza-over")
    open_storybook(child)
    child.inspect("storybook-pizza")


def test_pizza_by_tap_for_three_people_on_one_tablet(visit):
    children = visit("tablet", "touch")
    page = children.page
    children.sit_down(game="pizza", people=["Ada", "Ben", "Cleo"], options=["untimed"])
    assert page.locator("#hand .card").count() == page.locator("#hand .card.back").count() == 2
    children.press(children.button("Peek Ben"))
    page.locator("#hand .card:not(.back)").wait_for()
    children.until(".slap")
    children.inspect("pizza-shared")
    while not any(children.saved().scores):
        children.until(".slap")
        version = children.state("version")
        for name in [label.get_attribute("aria-label").split()[-1] for label in page.locator(".slap").all()]:
            children.press(children.button(f"Peek {name}"))
            held = children.button(f"Peek {name}").locator(".card:not(.back)").get_attribute("aria-label")
            word, _, colour = held.partition(", ")
            if colour not in page.inner_text("#prompt"):
                children.press(children.button(f"Not mine {name}"))
                continue
            children.press(children.button(f"Slap! {name}"))
            children.press(page.locator(".names").get_by_role("button", name=word, exact=True))
        children.wait(after=version)
    assert " won " in page.inner_text("#news")
    children.inspect("pizza-won")


def test_an_action_card_goes_with_a_character(visit):
    child = visit()
    page = child.page
    child.sit_down(game="solo", seed=22)
    child.until("#prompt:text('Pick a card.')")
    child.play(child.button("doctor, blue"))
    child.play(page.locator("button.space").first)
    child.play(child.button("falling"))
    child.play(page.locator("button.space").first)
    child.step()
    assert child.saved().turns[-1].cards == ("doctor", "falling")


def test_the_jolly_and_a_series_with_hands_face_up(visit):
    child = visit("tablet", "touch")
    page = child.page
    child.sit_down(game="continue", players=2, options=["face-up"], games=2, seed=6)
    child.play(child.button("jolly"))
    child.play(page.locator("#offers").get_by_role("button", name="Green"))
    child.inspect("jolly")
    child.step()
    first = child.play_to_the_end().turns[0]
    assert (first.picture, first.colour) == ("dragon", "green")
    child.play(child.button("Next game"))
    assert "game 2 of 2" in page.inner_text("h1")


def test_a_word_list_from_the_start_page_becomes_the_deck(visit):
    parent = visit()
    page = parent.page
    words = ["volcano", "penguin", "rocket", "castle", "wizard", "apple", "drum", "kite", "whale", "sock"]
    page.goto(parent.url)
    parent.press(page.get_by_text("Continue the Story"))
    upload = {
        "name": "week-12.txt",
        "mimeType": "text/plain",
        "buffer": "\n".join(["volcnao", *words[1:]]).encode(),
    }
    parent.press(parent.button("Your words"))
    page.get_by_label("Choose a file").set_input_files(upload)
    page.get_by_label("Word 1", exact=True).fill(words[0])
    parent.press(parent.button("Keep these cards"))
    parent.press(parent.button("Remove this deck"))
    parent.press(parent.button("Keep it"))
    assert "Week 12: volcano, penguin" in page.locator("[data-key=deck] :checked").inner_text()
    parent.press(parent.button("Let's play!"))
    parent.wait()
    held = page.locator("#hand .name").all_inner_texts()
    assert len(held) == 5
    assert set(held) <= {*words, "jolly"}


def test_the_last_call_of_pizza_is_shown_with_the_result(visit):
    child = visit()
    child.sit_down(game="pizza", options=["untimed"])
    called = [turn for turn in child.play_to_the_end().turns if turn.kind == "call"][-1]
    shown = child.page.locator("#stage .heap", has_text="The last call")
    assert called.laid[0].name in shown.inner_text()
    child.inspect("pizza-last-call")


@pytest.mark.parametrize("title", ["Never Ending Stories", "Remember the Story"])
def test_an_opening_typed_on_the_start_page_begins_the_story(title, visit):
    child, opening = visit("desktop", "mouse"), "Zog <b>lost</b> his mum."
    page = child.page
    page.goto(child.url)
    child.type(page.get_by_label("How does your story begin?"), opening)
    child.press(page.locator("label.game", has_text=title))
    child.press(page.get_by_text("More choices"))
    child.type(page.get_by_label("Deal number"), "3")
    page.set_default_timeout(120_000)  # the computers may go first, and load their word lists
    child.press(child.button("Let's play!"))
    child.wait()
    while opening not in page.inner_text("#pages"):
        child.step()
    assert (child.saved().turns[0].text, child.saved().turns[0].source) == (opening, "human")
