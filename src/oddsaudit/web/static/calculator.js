// The odds and Kelly calculator. Python works out, and words, every cell.

import { announce, byId, element, table } from "./dom.js";
import { clearErrors, showError } from "./errors.js";
import { readForm } from "./widgets.js";

const form = byId("book");
const output = byId("calculation");

export function startCalculator(engine) {
  async function calculate({ asked }) {
    const values = readForm(form);
    output.inert = true;
    byId("book-progress").hidden = !values.odds;
    const reply = await engine.ask("calculator", { action: "calculate", values });
    if (!reply) return;
    byId("book-progress").hidden = true;
    clearErrors(form);
    output.inert = false;
    output.replaceChildren();
    if (reply.error) {
      if (asked || values.odds) showError(form, reply.error, byId("book-error"), { focus: asked });
      return;
    }
    output.append(element("p", {}, reply.remarks), table("Odds, chances and stakes", reply.rows, { rowHeaders: true }));
    announce(reply.remarks);
    if (asked) output.firstChild.scrollIntoView({ block: "nearest" });
  }

  form.onchange = () => calculate({ asked: false });
  form.onsubmit = (event) => {
    event.preventDefault();
    calculate({ asked: true });
  };
}
