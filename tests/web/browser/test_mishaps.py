"""What a page does about slips, outages and first runs, and its help for a child who is stuck."""

import pytest

pytestmark = pytest.mark.browser

VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => [
    { name: "online", lang: "en-GB", localService: false, default: true },
    { name: "Albert", lang: "en-US", localService: true, default: true },
    { name: "Bad News", lang: "en-US", localService: true, default: true },
    { name: "on-device", lang: "en-GB", localService: true },
  ],
  speak: ({ text, voice }) => spoken.push([voice.name, text]),
  cancel() {},
  addEventListener() {},
} });
"""


def told_by_people(child):
    return [turn.text for turn in child.saved().turns if turn.source == "human"]


def test_a_reload_a_double_click_and_a_second_tab_lose_and_repeat_nothing(visit):
    child, other_tab = visit(), visit()
    page = child.page
    child.sit_down(game="solo", options=["solvable"], people=["<i>Ada</i>"])
    child.until("#desk textarea")
    text = f"<img src=x onerror=alert(1)> {child.words()}"
    child.type(page.locator("#desk textarea"), text)
    page.reload()
    assert page.input_value("#desk textarea") == text

    other_tab.page.goto(page.url)
    other_tab.wait()
    version = child.state("version")
    child.button("Tell it!").dblclick()
    for tab in (child, other_tab):
        tab.wait(after=version)
        assert text in tab.page.inner_text("#pages")
        assert tab.page.inner_text(".seat b") == "<i>Ada</i>"
    assert told_by_people(child) == [text]


def test_an_outage_and_a_stopped_server_are_shown_and_the_game_goes_on(visit, server, model):
    child = visit("phone", "touch")
    page = child.page
    child.sit_down(game="continue", players=6)
    child.until("#desk textarea")
    text = child.words()
    child.type(page.locator("#desk textarea"), text)
    server.stop()
    page.get_by_text("The game is paused").wait_for()
    server.start()
    page.get_by_text("The game is paused").wait_for(state="detached")

    model.down = True
    model.may_answer.clear()
    child.press(child.button("Tell it!"))
    page.locator(".seat.thinking").wait_for()
    child.inspect("thinking")
    model.may_answer.set()
    page.get_by_text("The model's server is not answering.").wait_for()
    child.inspect("outage")
    model.down = False
    child.press(child.button("Try again"))
    child.wait()
    assert told_by_people(child) == [text]


def test_hint_ideas_reading_aloud_and_undo(visit):
    child = visit()
    page = child.page
    page.add_init_script(VOICES)
    child.sit_down(game="continue", deck="space")
    child.press(child.button("Read aloud"))
    child.press(child.button("Hint"))
    child.press(page.locator("#hand .hinted"))
    child.until("#desk textarea")
    child.press(child.button("Ideas"))
    page.locator(".ideas button .tag").first.wait_for()
    child.inspect("ideas")
    child.step()
    said = [turn.text.lower() for turn in child.saved().turns if turn.text]
    voices, spoken = zip(*page.evaluate("spoken"), strict=True)
    assert set(voices) == {"on-device"}
    assert [text.lower() for text in spoken if text.lower() in said][-len(said) :] == said

    version = child.state("version")
    child.press(child.button("Undo"))
    child.wait(after=version)
    assert told_by_people(child) == []


def test_the_first_download_shows_its_size_and_progress(visit, model):
    model.needs_download()
    model.may_answer.clear()
    parent = visit("tablet", "touch")
    page = parent.page
    parent.sit_down(game="pizza")
    game = page.url
    page.goto(parent.url)
    parent.button("Download 3.4 GB").wait_for()
    parent.inspect("first-run")
    parent.press(parent.button("Download 3.4 GB"))
    page.get_by_text("(3.4 GB), 25%").wait_for()
    model.may_answer.set()
    page.locator("#download").wait_for(state="hidden")
    parent.press(page.get_by_role("link", name="Go on with your game"))
    page.wait_for_url(game)

    page.goto(f"{parent.url}games/no-such-game")
    assert "There is no saved game at this address." in page.inner_text("main")
    parent.inspect("problem")
