// An error goes beside the field that caused it, and is tied to that field's controls for screen readers.

import { element } from "./dom.js";

const controls = (field) => [...field.querySelectorAll("input, select, textarea")];

export function clearErrors(scope) {
  for (const slot of scope.querySelectorAll(".error")) slot.textContent = "";
  for (const control of controls(scope)) control.ariaInvalid = null;
}

/** `fallback` is the slot for an error that no field on show caused. `choose` takes the values of a reading. */
export function showError(scope, { message, field: key, column, readings = [] }, fallback, { focus = true, choose } = {}) {
  const field = [...scope.querySelectorAll("[data-field]")].find((field) => field.dataset.field === key);
  const slot = field && !field.closest("[hidden]") ? field.querySelector(":scope > .error") : fallback;
  slot.closest("details")?.setAttribute("open", "");
  slot.textContent = message;
  const buttons = readings.map(({ label, values }) =>
    element("button", { type: "button", onclick: () => choose(values) }, label),
  );
  if (buttons.length) slot.append(element("span", { className: "readings" }, ...buttons));
  const culprits = slot === fallback ? [] : controls(field).filter(({ value }) => !column || value === column);
  for (const control of culprits) {
    control.ariaInvalid = "true";
    control.setAttribute("aria-errormessage", slot.id);
  }
  if (focus) (buttons[0] ?? culprits[0])?.focus({ preventScroll: true });
  slot.scrollIntoView({ block: "nearest" });
}
