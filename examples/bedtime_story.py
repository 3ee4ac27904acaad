"""Tell a story with a dog, a boat and a happy ending, and keep it as a picture book."""

from pathlib import Path

import narrator

model = narrator.open_model()  # the local model, or whatever NARRATOR_MODEL names
(game,) = narrator.tell_stories(model, players=2, level="early", cards=["dog", "boat"], ending="happy")

print(game.text)
print(f"Told by the {game.model} model from seed {game.seed}.")
Path("bedtime-story.html").write_text(narrator.storybook(game), encoding="utf-8")
