"""Ask the judge whether two endings suit the sad End card."""

import narrator

judge = narrator.Judge(narrator.open_model())
story = "Pip the penguin waited on the ice all winter for her brother's boat."

for ending in ["The boat never came, and Pip cried all alone.", "He sailed in, and they laughed and hugged."]:
    verdict = judge.check(ending, "sad", story)
    print(f"{verdict.verdict}: {ending}\n  {verdict.reason}")
