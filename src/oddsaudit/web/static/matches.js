// Names that the second file spells otherwise. A suggestion is used only once it is chosen.

import { byId, element } from "./dom.js";

const panel = byId("pairing");
const list = panel.querySelector(".fields");
const selects = () => [...list.querySelectorAll("select")];

byId("accept-matches").onclick = () => {
  for (const select of selects()) select.value ||= select.dataset.likeliest ?? "";
  panel.dispatchEvent(new Event("change", { bubbles: true }));
};

/** Each name of the first file, with the one chosen for it. */
export const pickedMatches = () =>
  Object.fromEntries(selects().filter(({ value }) => value).map(({ dataset, value }) => [dataset.name, value]));

/** Names that have a choice stay on show, so that it can be changed. */
export function showMatches({ names, spare }) {
  const wanted = new Map(names.map((name) => [name.value, name]));
  for (const select of selects()) {
    if (!wanted.delete(select.dataset.name) && !select.value) select.parentElement.remove();
  }
  for (const name of wanted.values()) list.append(choice(name, spare));
  panel.hidden = !list.children.length;
  byId("accept-matches").hidden = !selects().some(({ value, dataset }) => !value && dataset.likeliest);
}

export function clearMatches() {
  list.replaceChildren();
  panel.hidden = true;
}

function choice({ value, rows, nearest }, spare) {
  const group = (label, names) => element("optgroup", { label }, ...names.map((name) => new Option(name, name)));
  const groups = [group("Likeliest", nearest), group("Others", spare.filter((name) => !nearest.includes(name)))];
  const select = element("select", {}, new Option("no match", ""), ...groups.filter(({ firstChild }) => firstChild));
  select.dataset.name = value;
  if (nearest.length) select.dataset.likeliest = nearest[0];
  return element("label", {}, `${value} (${rows.toLocaleString("en")} ${rows === 1 ? "row" : "rows"})`, select);
}
