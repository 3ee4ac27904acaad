"""Take a seat at the table from a program. Robin follows the hints and has little imagination."""

import narrator

plan = narrator.new_plan("never-ending", people=["Robin"], players=2, seed=4)
table = narrator.Table.begin(plan, narrator.open_model())

while (waiting := table.run()).kind != "over":  # run() plays the computer's turns
    if waiting.kind == "ruling":
        table.rule(None)  # let the judge's opinion of an ending stand
        continue
    move = table.hint().action
    task = table.task(move)
    if task is None:
        table.play(move)
    elif task.kind == "ending":
        table.play(move, table.ideas(move)[0].text)
    else:
        table.play(move, f"something about the {' and '.join(card.name for card in task.pictures)}, but")

game = table.transcript()
print(game.text)
print("Winner:", *(game.tellers[seat].name for seat in game.winners))
