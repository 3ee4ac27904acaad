// Building elements. Strings only ever become text nodes, so nobody's words can become markup.

/** `h("p.note", { title: "x", onclick }, "text", child)`. The attributes may be left out. */
export function h(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...[value].flat().filter(Boolean));
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

export const $ = (id) => document.getElementById(id);

/** Replace an element's children. Focus goes back to the child with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.classList.add("icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#icon-${name}`);
  svg.append(use);
  return svg;
}

export const image = (src, kind) => h("img", { src, alt: "", class: kind, draggable: "false" });

export function button(label, onclick, { style = "", picture, ...attributes } = {}) {
  const all = { type: "button", onclick, class: style.split(" "), "data-key": label, ...attributes };
  return h("button.button", all, picture && icon(picture), h("span", label));
}

export function link(label, href, { style = "", picture, ...attributes } = {}) {
  return h("a.button", { href, class: style.split(" "), ...attributes }, picture && icon(picture), h("span", label));
}

/** Radio buttons that look like a row of tiles. An option is `{ value, label, detail, picture }`. */
export function choices(legend, name, options, chosen, onchoose) {
  const tile = ({ value, label, detail, picture }) =>
    h("label.choice",
      h("input.unseen", { type: "radio", name, value, checked: value === chosen, "data-key": `${name}-${value}`, onchange: () => onchoose(value) }),
      picture && image(picture), label, detail && h("small", detail));
  return h("fieldset", h("legend", legend), h("div.choices", options.map(tile)));
}

export const field = (label, control) => h("label.field", h("span", label), control);

export function select(options, chosen, onchoose, attributes = {}) {
  return h("select", { onchange: (event) => onchoose(event.target.value), ...attributes },
    options.map(({ value, label }) => h("option", { value, selected: value === chosen }, label)));
}

/** A button that opens the file chooser. */
export function filePicker(label, accept, onpick) {
  const onchange = ({ target }) => {
    if (target.files.length) onpick([...target.files]);
    target.value = "";
  };
  return h("label.button", h("input.unseen", { type: "file", accept, multiple: true, onchange, "data-key": label }), icon("upload"), label);
}

/** For a page that reads aloud. What is `secret` is about a hand that others must not hear of. */
const shown = (element) => dispatchEvent(new CustomEvent("shown", { detail: element }));

export function dialog(title, content, actions, { secret = false } = {}) {
  const box = h("dialog", { "aria-label": title, class: secret && "private", onclose: () => box.remove() });
  const close = () => box.close();
  box.append(h("div.stack", h("h2", title), content, h("div.row", actions(close))));
  document.body.append(box);
  box.showModal();
  shown(box);
  return box;
}

export function confirmFirst(title, detail, yes, onyes, no = "Keep it", options = {}) {
  dialog(title, h("p", detail), (close) => [
    button(no, close, { style: "go", picture: "cross" }),
    button(yes, () => { close(); onyes(); }, { picture: "tick" }),
  ], options);
}

export function toast(message, { secret = false } = {}) {
  document.querySelector(".toast")?.remove();
  const note = h("p.toast", { role: "alert", class: secret && "private" }, message);
  document.body.append(note);
  shown(note);
  setTimeout(() => note.remove(), 3500 + 60 * message.length);
  addEventListener("pointerdown", () => note.remove(), { once: true, capture: true });
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Three bouncing dots: somebody is thinking. */
export const dots = () => h("span.dots", { "aria-hidden": true }, h("i"), h("i"), h("i"));

const drawnFrom = new WeakMap();

/** Fill an element only when `state` has changed, so that a page that polls does not swallow a press. */
export function redraw(element, state, content) {
  const json = JSON.stringify(state);
  if (drawnFrom.get(element) === json) return false;
  drawnFrom.set(element, json);
  fill(element, content());
  return true;
}
