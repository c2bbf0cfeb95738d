// Which parts of the form are on show, for the tables and the task at hand.

import { byId, table } from "./dom.js";
import { readForm, setForm } from "./widgets.js";

const form = byId("options");
const field = (key) => form.querySelector(`[data-field="${key}"]`);
const NO_TABLE = { tables: [{ columns: [] }], sources: [], choices: {} };

export const currentTask = () => form.elements.task.value;

/** Set the fields, given the bridge's description of the tables. */
export const fill = (values, preview) => setForm(form, values, preview ?? NO_TABLE);

/** Show new tables, and keep every choice that they still allow. Without a preview, the table cannot be read. */
export function showTables(preview, { fresh } = {}) {
  byId("mapping").hidden = byId("reporting").hidden = !preview;
  byId("previews").replaceChildren(...(preview?.tables ?? []).map(({ caption, rows }) => table(caption, rows)));
  if (!preview) return;
  fill(readForm(form), preview);
  const kept = readForm(form);
  const isMapped = ["sources", "ask", "outcome", "scores", "source"].some((key) => key in kept);
  const on = preview.on && !kept.on ? { on: preview.on } : {};
  fill({ ...(isMapped ? {} : preview.suggested), ...kept, ...on }, preview);
  for (const key of ["ask", "lay"]) if (!isMapped && key in preview.suggested) field(key).closest("details").open = true;
  if (fresh) form.elements.task.value = preview.task;
  field("header_row").hidden = !preview.choices.header_row.length;
  field("header_row").querySelector("option").textContent = kept.header_row ? "automatic" : `row ${preview.headerRow}`;
  showTask(preview);
}

export function showTask(preview) {
  const task = currentTask();
  for (const each of form.querySelectorAll("[data-tasks]")) each.hidden = !each.dataset.tasks.split(" ").includes(task);
  field("bet").hidden ||= !preview.bets;
  byId("layout").hidden = !preview.sources.length || task === "bets";
  for (const group of form.querySelectorAll(".further")) group.hidden = !group.querySelector(".field:not([hidden])");
  // A known layout needs no result column, so there those fields are folded away.
  const needsResult = task === "bets" || !preview.layout;
  if (byId("results").firstChild.hidden !== needsResult) byId("results").open = needsResult;
  byId("results").firstChild.hidden = needsResult;
  byId("advice").textContent = task === "bets" ? preview.recordAdvice : preview.advice;
  byId("run").textContent = form.querySelector("[name=task]:checked").dataset.action;
  const own = (readForm(form).sources ?? []).map(({ name, columns }) => name || columns[0]);
  byId("source-names").replaceChildren(...[...preview.sources, ...own].map((name) => new Option(name)));
}

export function showSheetField(uploads) {
  field("sheet").hidden = !uploads.some(({ path }) => /\.(xls[xm]?|zip)$/i.test(path));
}
