"""No reply holds a card or a story that its seat may not see."""

import json

import pytest

from rules import standard_deck


def strings(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return {text for item in value for text in strings(item)}
    return {value} if isinstance(value, str) else set()


def cards_named(scene, family):
    # A game and a storyteller can share a word with a card: pizza, frog.
    found = strings(
        {part: value for part, value in scene.items() if part not in ("game", "players")}
        | {"view": scene["view"] | {"game": ""}}
    )
    return {card.id for card in standard_deck(family).cards if found & {card.id, card.name}}


@pytest.mark.parametrize(
    ("game", "family"), [("never-ending", "board"), ("continue", "cards"), ("pizza", "cards")]
)
@pytest.mark.parametrize("people", [["Ada"], ["Ada", "Ben"]])
def test_a_reply_names_only_cards_that_were_laid_or_are_the_askers_own(client, game, family, people):
    sitting = client.sit_down(game=game, people=people, players=3)
    table = client.app.state.room.games.get(sitting.key).table

    def check(scene):
        laid = {card for turn in table.transcript().turns for card in turn.cards}
        laid.update(getattr(table.view().game, "pile", ()))
        waiting = scene["waiting"]
        for asked in (None, 1, 2):
            # In Pizza! everybody plays at once, so a person may look at their own card at any time.
            theirs = (
                asked == 1 if game == "pizza" else waiting["kind"] == "move" and asked in waiting["seats"]
            )
            owner = 0 if len(people) == 1 else asked if theirs else None
            own = set(table.view(owner).game.hand)
            named = cards_named(sitting.look() if asked is None else sitting.look(seat=asked), family)
            assert own <= named <= own | laid
        return waiting["kind"] == "over" or len(table.transcript().turns) > 15

    scene = sitting.until(check)
    assert not strings(scene) & {"seed", "plan", "setup"}


def test_face_up_hands_are_shown_to_everybody(client):
    scene = client.sit_down(game="continue", people=["Ada", "Ben"], options=["face-up"]).settled()
    assert [len(hand) for hand in scene["view"]["hands"]] == [5, 5, 5]
    assert len(scene["cards"]) == 15


def test_the_story_is_in_no_reply_while_a_person_retells(client):
    sitting = client.sit_down(game="remember", people=["Ada", "Ben"], players=2)
    sitting.signature = "Zebediah"
    scene = sitting.until(lambda scene: scene["waiting"]["kind"] == "listen")
    assert "Zebediah" in json.dumps(scene)

    sitting.post("ready", scene).raise_for_status()
    scene = sitting.look()
    assert cards_named(scene, "cards") == {scene["view"]["top"]}
    replies = [
        *(client.get(path) for path in (sitting.path, f"{sitting.path}?seat=0", "/api/saves")),
        client.get(f"/games/{sitting.key}/storybook"),
        client.get(f"/games/{sitting.key}/storybook?number=1"),
        sitting.post("hint", scene),
        sitting.post("ideas", scene, move=0),
    ]
    assert not [reply.url for reply in replies if "Zebediah" in reply.text]

    sitting.finish()
    assert "Zebediah" in client.get(f"/games/{sitting.key}/storybook").text


def test_a_computers_slap_is_secret_until_its_moment(client, monkeypatch):
    sitting = client.sit_down(game="pizza", players=6, difficulty="hard")
    table = client.app.state.room.games.get(sitting.key).table

    def slaps():
        return sorted(
            (each for each in table.reactions() if each.action.kind == "slap"), key=lambda r: r.seconds
        )

    scene = sitting.until(lambda scene: scene["waiting"]["kind"] == "race" and slaps())
    assert client.get(f"{sitting.path}/slaps").status_code == 409
    clock = [1e9]
    monkeypatch.setattr("narrator.web.races.monotonic", lambda: clock[0])
    sitting.post("call", scene).raise_for_status()
    clock[0] += slaps()[0].seconds - 0.001
    assert client.get(f"{sitting.path}/slaps").json() == []
    clock[0] += 0.002
    assert [slap["seat"] for slap in client.get(f"{sitting.path}/slaps").json()] == [slaps()[0].action.seat]
