// From files to report. After any change, `update` brings the preview and the report up to date.

import { announce, byId } from "./dom.js";
import { clearErrors, showError } from "./errors.js";
import { listenForData } from "./inputs.js";
import { toUploads, typed } from "./intake.js";
import { clearMatches, pickedMatches, showMatches } from "./matches.js";
import { hideProgress, onCancel, showProgress } from "./progress.js";
import { outdateReport, removeReport, showReport } from "./report.js";
import { currentTask, fill, showSheetField, showTables, showTask } from "./view.js";
import { readForm } from "./widgets.js";

const PASTED = "pasted.csv";
const form = byId("options");
let engine, config;
let data; // { main, extra: uploads by field, uploads, text, example, preview, previewed, confirmed }
let live = false; // once a report has been asked for, every change repeats it
let latest; // { state, done }: the last update, which resolves to its result

export function startAudit(given) {
  ({ engine, config } = given);
  listenForData({ open, attach, paste, example: openExample });
  form.onsubmit = (event) => {
    event.preventDefault();
    live = true;
    update({ asked: true });
  };
  form.onchange = ({ target }) => {
    if (data?.preview) showTask(data.preview);
    if (target.type !== "file") update();
  };
  onCancel(() => {
    stop();
    announce("Cancelled.");
  });
}

function stop() {
  engine.cancel("audit");
  [live, latest] = [false, undefined];
  hideProgress();
  removeReport();
  clearErrors(byId("audit"));
}

function reset() {
  stop();
  clearMatches();
  fill({});
  data = undefined;
  form.hidden = true;
}

async function openExample(name) {
  reset();
  const example = await ask({ action: "example", name }, "Simulating the example", byId("data-error"));
  if (!example || !(await open(typed(example.file, example.text), { example }))) return;
  form.elements.task.value = example.task;
  fill({ ...readForm(form), ...example.values }, data.preview);
  showTask(data.preview);
  form.requestSubmit();
}

/** Start afresh. Resolves to whether the table could be read. */
async function open(files, { example, text } = {}) {
  reset();
  const opened = (data = { extra: {}, example, text });
  opened.main = opened.uploads = await load(files, byId("data-error"));
  if (!opened.main || data !== opened) return false;
  byId("simulated").hidden = !example;
  byId("truth").textContent = example?.truth ?? "";
  await update();
  if (data !== opened || !data.preview) return false;
  byId("columns-title").focus();
  return true;
}

/** An edit of the pasted text is new data with the same choices. */
async function paste({ asked }) {
  const text = byId("pasted").value;
  if (data?.text === undefined) return asked && open(typed(PASTED, text), { text });
  if (asked || text !== data.text) await update();
  if (asked && data?.preview) byId("columns-title").focus();
}

/** Take, or let go of, the file in one of the form's file fields. */
async function attach(field, files) {
  const [key, current] = [field.dataset.field, data];
  clearErrors(field);
  delete current.extra[key];
  const given = await files;
  const [upload] = (given.length && (await load(given.slice(0, 1), field.querySelector(".error"), everything()))) || [];
  if (data !== current) return;
  if (upload) data.extra[key] = upload;
  data.uploads = everything();
  if (key === "join") clearMatches();
  const dependent = key === "join" && !upload ? { on: null, aliases: null, shift: null } : {};
  fill({ ...readForm(form), ...dependent, [key]: upload?.path }, data.preview);
  if (upload || !given.length) update();
}

const everything = () => [...data.main, ...Object.values(data.extra)];

async function load(files, errorSlot, taken) {
  try {
    return await toUploads(await files, config, taken);
  } catch ({ message }) {
    showError(byId("audit"), { message }, errorSlot);
  }
}

function choose(values) {
  data.confirmed ||= Boolean(data.preview);
  fill({ ...readForm(form), ...values }, data.preview);
  update({ asked: true });
}

const state = () => JSON.stringify([readForm(form), currentTask(), pickedMatches(), byId("pasted").value]);

function update(options) {
  const started = (latest = { state: state() });
  return (started.done = refresh(() => latest === started, options));
}

/** The result for the form as it stands, even if the last change has not been told yet. */
async function currentResult() {
  if (latest?.state !== state()) update();
  for (let awaited; latest && awaited !== latest; ) await (awaited = latest).done;
  return latest?.done;
}

async function refresh(isLatest, { asked = false } = {}) {
  clearErrors(byId("audit"));
  outdateReport();
  if (data.text !== undefined && data.text !== byId("pasted").value) {
    data.text = byId("pasted").value;
    data.main = [{ path: PASTED, content: new TextEncoder().encode(data.text).buffer }];
    data.uploads = everything();
  }
  if (!(await preview(asked)) || !isLatest() || !live) return;
  latest.state = state();
  const request = { action: "run", task: currentTask(), paths: paths(), values: readForm(form) };
  const more = { picked: pickedMatches(), confirmed: Boolean(data.confirmed), simulated: Boolean(data.example) };
  const result = await ask({ ...request, ...more }, "Working it out", byId("run-error"), { focus: asked });
  if (!result) return;
  showReport(result, config.frameScript, currentResult);
  announce(`The report is ready. ${result.verdict}`);
  if (asked) byId("report-title").focus({ preventScroll: true });
  if (asked) byId("report-title").scrollIntoView();
  return result;
}

/** Resolves to whether the tables on show are those that the form describes. */
async function preview(asked) {
  const [current, values] = [data, readForm(form)];
  const request = { action: "preview", paths: paths(), values: Object.fromEntries(config.shownBy.map((key) => [key, values[key]])) };
  const wanted = { request: JSON.stringify(request), uploads: data.uploads };
  if (data.previewed?.request === wanted.request && data.previewed.uploads === wanted.uploads) return true;
  data.previewed = undefined;
  showSheetField(data.uploads);
  const slot = data.preview && values.join ? form.querySelector("[data-field=join] .error") : byId("data-error");
  const reply = await ask(request, "Reading the table", slot, { focus: asked, onError: showBareForm });
  if (!reply || data !== current) return false;
  const fresh = !data.preview;
  [data.preview, data.previewed] = [reply, wanted];
  showTables(reply, { fresh });
  form.hidden = false;
  return true;
}

/** A table that cannot be opened may need another sheet or row, so those fields alone are shown. */
function showBareForm({ field }) {
  if (data.preview || !["sheet", "header_row"].includes(field)) return;
  showTables();
  form.hidden = false;
}

/** The files and folders that were given, which Python opens as the command would. */
const paths = () => [...new Set(data.main.map(({ path }) => path.split("/")[0]))];

/** The bridge's reply, or nothing after an error, a cancel or a newer request. */
async function ask(request, task, errorSlot, { focus, onError } = {}) {
  showProgress({ task });
  announce(task);
  const reply = await engine.ask("audit", request, { uploads: data?.uploads, onStep: showProgress });
  if (!reply) return;
  hideProgress();
  if (reply.matches) showMatches(reply.matches);
  if (!reply.error) return reply;
  removeReport();
  onError?.(reply.error);
  showError(byId("audit"), reply.error, errorSlot, { focus, choose });
}
