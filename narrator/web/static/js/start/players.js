// Choosing who sits at the table.
import { $, button, capital, choices, h, icon } from "../dom.js";
import { face } from "../faces.js";

const DIFFICULTIES = ["easy", "normal", "hard"].map((value) => ({ value, label: capital(value) }));

/** The storytellers who will take the other seats, in the order that the table seats them. */
export function tellers(menu, setup) {
  const taken = setup.seated.map((name) => name.trim().toLowerCase());
  const free = menu.cast.filter((teller) => !taken.includes(teller.name.toLowerCase()));
  const suits = (teller) => Number(teller.voice === setup.voice);
  return free.sort((a, b) => suits(b) - suits(a)).slice(0, setup.computers);
}

export const personName = (setup, seat) => setup.people[seat].trim() || (setup.seated.length === 1 ? "You" : `Player ${seat + 1}`);

export function playersPanel(menu, setup) {
  const { min_players: least, max_players: most } = setup.game;
  const leave = (name, changes) => h("button.button.round", {
    type: "button",
    "aria-label": `Remove ${name}`,
    onclick: () => {
      setup.change(changes);
      $("players").querySelector(".row > button").focus();
    },
  }, icon("cross"));

  const person = (name, seat) => {
    const oninput = ({ target }) => {
      setup.people[seat] = target.value;
      target.previousSibling.replaceWith(face({ name: personName(setup, seat) }, seat));
      if ($("first")) $("first").options[seat].text = personName(setup, seat);
    };
    return h("li.player",
      face({ name: personName(setup, seat) }, seat),
      h("input", { type: "text", value: name, maxlength: menu.max_name, autocomplete: "off", placeholder: "Type your name", "aria-label": `Name of player ${seat + 1}`, oninput }),
      most > 1 && leave(`player ${seat + 1}`, { people: setup.people.toSpliced(seat, 1) }));
  };
  const computer = (teller, index) =>
    h("li.player", face(teller),
      h("p", h("b", teller.name), h("small", `A ${setup.voice || teller.voice} ${teller.animal}, played by the computer`)),
      setup.players > least && index === setup.computers - 1 && leave(teller.name, { computers: index }));

  function addPerson() {
    setup.change({ people: [...setup.people, ""] });
    [...$("players").querySelectorAll("input")].at(-1).focus();
  }

  return [
    h("h2", "Who is playing?"),
    h("ul.stack", setup.seated.map(person), tellers(menu, setup).map(computer)),
    most > 1 && h("div.row",
      button("Add a person", addPerson, { picture: "plus", disabled: setup.seated.length >= most }),
      button("Add a computer", () => setup.change({ computers: setup.computers + 1 }), { picture: "plus", disabled: setup.players >= most })),
    h("p.quiet", most === 1 ? "This one is just for you." : `For ${least} to ${most} players. Put the youngest first.`),
    setup.computers > 0 && choices("How good are the computers?", "difficulty", DIFFICULTIES, setup.difficulty, (value) => { setup.difficulty = value; }),
  ];
}
