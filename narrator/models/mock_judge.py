"""The mock's answer to the judge. It only spots words, so it is no evidence of quality."""

import json
import re

from prompts import Prompt

_CUES = {
    "happy": r"happ(?:y|il|ie|in)|joy|glad|cheer|laugh|smil|hug(?:s|ged)?\b|part(?:y|ies)\b"
    r"|friends|won\b|danc|celebrat|safe|love|home\b|hooray|feast|delight|picnic",
    "sad": r"sad(?!dl)|unhapp|cr(?:y|ied|ies)\b|crying|tears?\b|wept|sob|died|dead|alone|lonely"
    r"|goodbye|miss(?:ed|es)\b|lost|gone|never (?:came|saw)|broke|sorrow",
    "scary": r"scar(?:y|e)|afraid|fright|terr(?:or|if)|fear|ghost|monster|scream|shadow|dark"
    r"|cre(?:ep|pt|ak)|growl|claw|shiver|trembl|closer|grab|howl|spook",
    "surprise": r"surpris|sudden|turned out|all along|amaz|astonish|unexpected"
    r"|nobody (?:had )?(?:expected|guessed)|believe|actually|dream\b|gasp|whole time|instead",
}
_NEGATED = re.compile(r"(?:\bnot|\bnever|\bno longer|n't)\s+(?:\w+\s+)?$", re.IGNORECASE)


def answer(prompt: Prompt) -> str:
    ending = json.loads(re.findall(r'^Ending: (".*")$', prompt.messages[-1].content, re.MULTILINE)[-1])
    found = [
        (cue.start(), mood, cue.group())
        for mood, cues in _CUES.items()
        for cue in re.finditer(rf"\b(?:{cues})\w*", ending, re.IGNORECASE)
        if not _NEGATED.search(ending[: cue.start()])
    ]
    moods = [mood for _, mood, _ in found]
    # The mood with most cues, and of those the one mentioned last.
    _, mood, quote = max(found, key=lambda cue: (moods.count(cue[1]), cue[0]), default=(0, "none", ""))
    second = "surprise" if "surprise" in moods and mood != "surprise" else "none"
    return json.dumps({"quote": quote, "mood": mood, "second_mood": second, "sure": True})
