// The form's fields. Each kind of widget can be read, and set to a value given the table's columns.

import { byId, element } from "./dom.js";

const control = (field) => field.querySelector("input, select");
const list = (field) => field.querySelector(".list");

const holds = (tables, name) => tables.some(({ columns }) => columns.includes(name));

/** `tables` is [{ name, columns }]. A column that no table has any longer is not kept. */
function fillColumns(select, tables, value, blank) {
  const options = (columns) => columns.map((name) => new Option(name, name));
  const groups = tables.map(({ name, columns }) => element("optgroup", { label: name }, ...options(columns)));
  select.replaceChildren(new Option(blank, ""), ...(tables.length > 1 ? groups : options(tables[0].columns)));
  select.value = holds(tables, value) ? value : "";
  return select;
}

/** Some chosen columns, always followed by an empty choice with which to add another. */
function columnList(box, tables, values, label, blank) {
  const add = (value) => {
    const place = box.children.length;
    const select = element("select", { ariaLabel: place ? `${label}, column ${place + 1}` : label });
    box.append(fillColumns(select, tables, value, place ? "add…" : blank));
  };
  box.replaceChildren();
  for (const value of [...values.filter((name) => holds(tables, name)), ""]) add(value);
  box.onchange = () => {
    while (box.children.length > 1 && !box.lastChild.value && !box.lastChild.previousSibling.value) {
      if (box.lastChild === document.activeElement) box.lastChild.previousSibling.focus();
      box.lastChild.remove();
    }
    if (box.lastChild.value) add("");
  };
}

const chosenColumns = (box) => [...box.querySelectorAll("select")].map(({ value }) => value).filter(Boolean);

function sourceRow(field, tables, { name = "", kind = "prob", columns = [], model = false } = {}) {
  const row = byId("source-row").content.firstElementChild.cloneNode(true);
  row.querySelector(".name").value = name;
  row.querySelector(".kind").value = kind;
  row.querySelector(".model").checked = model;
  columnList(row.querySelector(".columns"), tables, columns, "Columns", "choose…");
  row.querySelector("button").onclick = () => {
    row.remove();
    field.querySelector(".add").focus();
    numberRows(field);
    field.dispatchEvent(new Event("change", { bubbles: true }));
  };
  list(field).append(row);
  numberRows(field);
  return row;
}

function numberRows(field) {
  [...list(field).children].forEach((row, index) => (row.ariaLabel = `Source ${index + 1}`));
}

const readSource = (row) => ({
  name: row.querySelector(".name").value.trim(),
  kind: row.querySelector(".kind").value,
  columns: chosenColumns(row.querySelector(".columns")),
  model: row.querySelector(".model").checked,
});

const plain = {
  read: (field) => control(field).value.trim(),
  set: (field, value = "") => (control(field).value = value),
};

const WIDGETS = {
  text: plain,
  choice: {
    read: plain.read,
    set(field, value = "", { choices }) {
      const select = control(field);
      const own = choices[field.dataset.field]?.map(([choice, text]) => new Option(text, choice));
      if (own) select.replaceChildren(select.firstElementChild, ...own);
      if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
      select.value = value;
    },
  },
  flag: {
    read: (field) => control(field).checked,
    set: (field, value = false) => (control(field).checked = value),
  },
  file: {
    read: (field) => field.dataset.path,
    set(field, value = "") {
      field.dataset.path = value;
      field.querySelector("button").hidden = !value;
      if (!value) control(field).value = "";
    },
  },
  column: {
    read: (field) => control(field).value,
    set: (field, value, { tables }) => fillColumns(control(field), tables, value, field.dataset.default),
  },
  columns: {
    read: (field) => chosenColumns(list(field)),
    set: (field, values = [], { tables }) =>
      columnList(list(field), tables, values, field.querySelector("legend").textContent, field.dataset.default),
  },
  checks: {
    read: (field) => [...field.querySelectorAll(":checked")].map(({ value }) => value),
    set(field, values = [], { sources }) {
      const box = (value) => element("input", { type: "checkbox", value, checked: values.includes(value) });
      list(field).replaceChildren(...sources.map((name) => element("label", { className: "chip" }, box(name), name)));
    },
  },
  sources: {
    read: (field) => [...list(field).children].map(readSource).filter(({ columns }) => columns.length),
    set(field, values = [], { tables, layout }) {
      list(field).replaceChildren();
      const kept = values.filter(({ columns }) => columns.some((name) => holds(tables, name)));
      for (const value of kept.length || layout ? kept : [{}]) sourceRow(field, tables, value);
      field.querySelector(".add").onclick = () => sourceRow(field, tables).querySelector("select").focus();
    },
  },
};

const fields = (form) => [...form.querySelectorAll("[data-widget]")];

/** The fields that are filled in, by key, whichever task they belong to. */
export function readForm(form) {
  const values = fields(form).map((field) => [field.dataset.field, WIDGETS[field.dataset.widget].read(field)]);
  return Object.fromEntries(values.filter(([, value]) => value === true || value?.length));
}

/** `preview` is the bridge's description of the tables. */
export function setForm(form, values, preview) {
  for (const field of fields(form)) WIDGETS[field.dataset.widget].set(field, values[field.dataset.field] ?? undefined, preview);
}
