"""A child who can neither read nor type plays by tapping, listening and talking.

Chromium's fake microphone plays speech made by espeak-ng. The page really records it, and the server really
decodes it, but the words come from the mock listener. The browser's voices are a stand-in.
"""

import re
import shutil
import subprocess
import wave

import pytest

from narrator.table import saves_folder

pytestmark = pytest.mark.browser

BOX = "#desk textarea"
VOICES_AND_NO_KEYS = """
addEventListener("keydown", () => { throw new Error("A key was pressed."); }, true);
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => ["Albert", "Bubbles", "Karen", "Daniel (Enhanced)", "Moira"]
    .map((name) => ({ name, lang: "en-GB", localService: true, default: true })),
  speak(utterance) {
    spoken.push(utterance);
    this.speaking = true;
    setTimeout(() => { this.speaking = false; utterance.onend({}); });
  },
  cancel() {},
  addEventListener() {},
} });
"""
LIT_WORDS = """([text, charIndex]) => {
  spoken.findLast((each) => each.text === text).onboundary({ name: "word", charIndex });
  return [...new Set([...CSS.highlights.get("spoken")].map(String))];
}"""


@pytest.fixture(scope="module")
def more_flags(tmp_path_factory):
    assert shutil.which("espeak-ng"), "These tests need espeak-ng on PATH."
    path = tmp_path_factory.mktemp("microphone") / "speech.wav"
    subprocess.run(["espeak-ng", "-s", "140", "-w", path, "Along came a little dog."], check=True)
    with wave.open(str(path)) as speech:
        form, frames = speech.getparams(), speech.readframes(speech.getnframes())
    with wave.open(str(path), "wb") as padded:
        padded.setparams(form)
        padded.writeframes(bytes(form.framerate // 2 * 2) + frames + bytes(2 * form.framerate * 30))
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={path}"]
    return [*fake, "--deny-permission-prompts"]


class Talker:
    def __init__(self, child, server, *, allowed=True):
        self.child, self.page, self.speech = child, child.page, server.app.state.room.speech
        self.page.add_init_script(VOICES_AND_NO_KEYS)
        if allowed:
            self.page.context.grant_permissions(["microphone"])
        child.tell = self.tell

    def sit_down(self, **choices):
        self.page.add_init_script("localStorage['read-aloud'] = localStorage.talks = 'true'")
        self.child.sit_down(**choices)

    def hears(self, text):
        """Wait until the page has said this."""
        self.page.wait_for_function(
            "text => spoken.some((each) => each.text.toLowerCase().includes(text.toLowerCase()))", arg=text
        )

    def says(self, text):
        """One tap. The silence after the speech ends it."""
        self.speech.lines = [text]
        with self.page.expect_response("**/api/hear") as heard:
            self.child.press(self.page.locator(".talk").last)
            self.child.button("Listening").wait_for()
        assert heard.value.json()["text"] == text

    def tell(self, text):
        child, version = self.child, self.child.state("version")
        self.says(text)
        self.hears(text)
        child.told.append(self.page.input_value(BOX))
        child.press(child.button("Keep it!"))
        return child.wait(after=version)


@pytest.fixture
def talker(visit, server):
    return lambda size="tablet", **options: Talker(visit(size, "touch"), server, **options)


def test_a_whole_game_from_the_start_page_to_the_storybook_with_no_key_pressed(talker, endings):
    ada = talker("phone")
    child, page = ada.child, ada.page
    page.route(
        "**/api/games", lambda route: route.continue_(post_data=route.request.post_data_json | {"seed": 1})
    )
    page.goto(child.url)
    child.press(child.button("For ages 5 to 7"))
    child.press(page.locator(".game").first)
    ada.hears("Never Ending Stories")
    child.press(page.get_by_text("Keep recordings"))
    child.inspect("young-start")
    child.press(child.button("Let's play!"))
    child.wait()
    assert page.locator("#hand .card").count() == 5

    child.until("#prompt:text('Pick a card')")
    child.press(page.locator("#hand .resting").first)
    ada.hears(page.inner_text(".toast"))
    name = page.locator("#hand .playable .name").first.inner_text()
    child.play(page.locator("#hand .playable").first)
    assert name in page.evaluate("spoken.map((each) => each.text)")
    child.press(page.locator("div.space:has(.tile)").first)
    ada.hears("There is a card there already.")
    child.until(BOX)
    ada.hears(page.inner_text("#desk h2"))
    assert page.evaluate("document.activeElement.className") == "talk"
    child.inspect("talk")

    ada.says("A mistake came along.")
    ada.hears("a mistake came along")
    assert page.input_value(BOX) == "a mistake came along"
    assert page.evaluate(LIT_WORDS, ["a mistake came along", 2]) == ["mistake"]
    child.inspect("heard-back")
    ada.tell(f"{child.words()} a kave")
    assert "mistake" not in child.told[0]

    game = child.play_to_the_end()
    assert (game.level, game.players, game.options) == ("early", 2, ("easy", "shed", "short"))
    ada.hears(page.inner_text(".finale h2"))
    rival = next(turn.text for turn in game.turns if turn.source == "mock").lower()
    voices = dict(page.evaluate("spoken.map(({ text, voice }) => [text.toLowerCase(), voice.name])"))
    assert (voices["i heard:"], voices[rival]) == ("Daniel (Enhanced)", "Karen")
    child.inspect("young-over")

    child.press(child.button("Tell your own ending"))
    ada.hears("happy, sad, scary")
    child.inspect("own-ending-card")
    child.press(child.button("Scary"))
    ada.says(endings["scary"])
    ada.hears(endings["scary"])
    child.press(child.button("Tell it!"))
    ada.hears("What a scary ending!")
    child.inspect("own-ending-judged")
    child.press(child.button("Keep it in the book"))
    ada.hears("Your ending is in the storybook!")

    child.press(child.button("Tidy the words"))
    child.button("Change kave to cave").wait_for()
    child.inspect("tidying")
    child.press(child.button("Change kave to cave"))
    child.press(child.button("Done"))
    page.locator("dialog").wait_for(state="detached")

    page.goto(page.get_by_role("link", name="Open the storybook").evaluate("link => link.href"))
    book = page.inner_text("body")
    assert "a cave" in book and "kave" not in book and endings["scary"] in book
    assert page.locator("audio").count() == len(child.told) + 1
    page.locator("audio").first.evaluate("audio => audio.play()")
    page.wait_for_function("() => document.querySelector('audio').currentTime > 0")
    child.inspect("storybook-with-recordings")


@pytest.mark.parametrize("game", ["solo", "continue"])
def test_a_spoken_turn_keeps_no_sound_unless_the_family_chose(talker, game):
    ada = talker()
    ada.sit_down(game=game)
    ada.child.until(BOX)
    ada.child.step()
    assert [turn.text for turn in ada.child.saved().turns if turn.source == "human"] == ada.child.told
    assert {path.suffix for path in saves_folder().iterdir()} <= {".jsonl", ".lock"}


def test_a_misheard_retelling_puts_nobody_out_unasked(talker):
    ada = talker("phone")
    child, page = ada.child, ada.page
    ada.sit_down(game="remember", players=2, first=1)
    ada.hears(child.saved_pieces()[0])
    child.step()
    ada.tell("Something else entirely.")
    ada.hears("I may have misheard.")
    child.inspect("misheard")
    child.play(page.locator(".verdict [data-next]"))
    ada.tell("Something else again.")
    child.play(child.button("Yes, I did"))
    assert [(turn.text, turn.verdict) for turn in child.saved().turns if turn.kind == "retell"] == [
        ("Something else again.", "match")
    ]


def test_a_card_is_named_by_voice_and_a_mishearing_costs_nothing(talker):
    ada = talker("phone")
    child, page = ada.child, ada.page
    ada.sit_down(game="pizza", options=["untimed"])
    while True:
        child.until(".slap")
        name, _, colour = page.get_attribute("#hand .card", "aria-label").partition(", ")
        if colour and colour in page.inner_text("#prompt"):
            break
        child.step()
    ada.hears(f"Slap if your card is {colour}")
    ada.hears("Tap the hand to slap")
    version = child.state("version")
    child.press(page.locator(".slap"))
    ada.says("Umbrellas.")
    ada.hears("I heard: Umbrellas")
    child.inspect("pizza-naming")
    ada.says(f"It is a {name}.")
    child.wait(after=version)
    assert child.saved().scores[0] > 0


def test_with_the_microphone_refused_an_idea_or_saying_it_aloud_plays_the_turn(talker):
    ada = talker("phone", allowed=False)
    child, page = ada.child, ada.page
    ada.sit_down(game="solo", options=["short", "solvable"])
    child.until(BOX)
    child.press(page.locator(".talk"))
    ada.hears("not allowed to use the microphone")
    child.press(child.button("Ideas"))
    idea = page.locator(".idea").first
    offered = idea.inner_text().removesuffix("mock").strip()
    ada.hears(offered)
    ada.hears(page.inner_text(".question span"))
    # Before the story has begun, the question is the rules' own and needs no label.
    assert page.inner_text(".question").strip() == "Who is your story about, and what do they want?"
    child.inspect("no-microphone")
    child.press(idea)
    child.play(child.button("Tell it!"))

    child.tell = lambda _: child.play(child.button("I said it aloud"))
    child.until(".verdict")
    assert "You decide!" in page.inner_text(".verdict h2")
    child.until(".finale")
    told = [turn for turn in child.saved().turns if turn.kind in ("lay", "end")]
    assert told[0].text == offered and {turn.source for turn in told[1:]} == {"fallback"}
    assert page.locator("#pages .tag:text('said aloud')").count() == len(told) - 1


def test_reading_aloud_names_no_card_of_a_hidden_hand(talker):
    ada = talker()
    child, page = ada.child, ada.page
    ada.sit_down(people=["Ada", "Ben"], players=2, options=["short"])
    child.until("#prompt:text('Pick a card')")
    names = page.locator("#hand .name").all_inner_texts()
    for card in page.locator("#hand .card").all():
        child.press(card)
    child.press(child.button("Hint"))
    ada.hears("the star")
    spoken = " ".join(page.evaluate("spoken.map((each) => each.text)"))
    assert [name for name in names if re.search(rf"\b{name}\b", spoken)] == []
