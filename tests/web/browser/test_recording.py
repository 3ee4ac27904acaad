"""The recorder script with Chromium's fake microphone, and a folder of recordings on the teacher's page."""

import subprocess

import pytest

pytestmark = pytest.mark.browser

START = """async () => {
    const { recorder } = await import("/static/js/recorder.js");
    Object.assign(window, { states: [], loudest: 0 });
    window.mic = recorder({
        onchange: ({ name }) => states.push(name),
        onlevel: (level) => { loudest = Math.max(loudest, level); },
        hints: () => ({ cards: ["dog"] }),
    });
    mic.press();
}"""
SETTLED = """() => !["asking", "listening", "hearing"].includes(mic.state.name)"""


def speak(path):
    subprocess.run(["espeak-ng", "-w", path, "A dog ran into the forest and found a golden key."], check=True)
    return path


@pytest.fixture
def microphone(launch_chromium, server):
    """Gives a page whose recorder has just been pressed."""
    browsers = []

    def press(*flags):
        browsers.append(launch_chromium(*flags))
        page = browsers[-1].new_page()
        page.goto(f"{server.url}teacher")
        page.evaluate(START)
        return page

    yield press
    for browser in browsers:
        browser.close()


def test_it_stops_after_a_silence_and_can_be_cancelled(microphone, tmp_path):
    page = microphone(
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={speak(tmp_path / 'turn.wav')}%noloop",
    )
    page.wait_for_function(SETTLED, timeout=60_000)
    assert page.evaluate("states") == ["asking", "listening", "hearing", "heard"]
    assert page.evaluate("[mic.state.text, mic.state.source]") == ["along came the dog and then", "mock"]
    assert page.evaluate("loudest") > 0.3

    sent = []
    page.on("request", lambda request: sent.append(request.url))
    page.evaluate("states.length = 0; mic.press()")
    page.wait_for_function("() => mic.state.name === 'listening'")
    page.wait_for_timeout(600)
    page.evaluate("mic.cancel()")
    page.wait_for_timeout(600)
    assert page.evaluate("states") == ["asking", "listening", "idle"]
    assert not [url for url in sent if url.endswith("/api/hear")]


def test_a_refused_or_missing_microphone(microphone):
    page = microphone("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny")
    page.wait_for_function(SETTLED)
    assert page.evaluate("mic.state.name") == "refused"
    page.evaluate("""() => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotFoundError"));
        return mic.press();
    }""")
    page.wait_for_function(SETTLED)
    assert page.evaluate("mic.state.name") == "absent"


def test_a_teacher_marks_recordings(visit, tmp_path):
    (tmp_path / "Ben.m4a").write_bytes(b"not sound")
    teacher = visit("tablet")
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    page.get_by_label("Choose a file").set_input_files([speak(tmp_path / "Ada.wav"), tmp_path / "Ben.m4a"])
    teacher.press(teacher.button("Happy"))
    page.get_by_text("The recording is damaged").wait_for()
    teacher.inspect("recordings-read")
    teacher.press(teacher.button("Mark 2 endings"))
    ada = page.locator(".mark", has_text="Ada")
    assert "so it made these words up" in ada.inner_text(timeout=120_000)
    teacher.inspect("recordings-marked")
