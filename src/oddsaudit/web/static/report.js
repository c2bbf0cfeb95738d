// The report: the same page that the command writes, shown in a frame that has no access to this one.

import { byId, element, save } from "./dom.js";

const holder = byId("result");
const downloads = byId("downloads");

addEventListener("message", ({ source, data }) => {
  const frame = holder.firstChild;
  if (source === frame?.contentWindow) frame.style.height = `${data.height}px`;
});

/** `latest` resolves to the result for the form as it stands, so a click right after a change saves that one. */
export function showReport({ html, files }, frameScript, latest) {
  const frame = element("iframe", { title: "The report", sandbox: "allow-scripts" });
  // Placed first, as the report's own policy allows no other script after it.
  frame.srcdoc = html.replace("<head>", () => `<head><script>${frameScript}</script>`);
  frame.style.height = holder.firstChild?.style.height ?? ""; // so that the page keeps its place
  holder.replaceChildren(frame);
  const saving = (name, type, pick) => async () => {
    const result = await latest();
    if (result && pick(result)) save(name, type, pick(result));
  };
  byId("save-html").onclick = saving("oddsaudit-report.html", "text/html", (result) => result.html);
  byId("save-json").onclick = saving("oddsaudit-report.json", "application/json", (result) => result.json);
  // A button that is replaced while it is pressed loses the click, so those that stay are kept.
  const others = [...downloads.querySelectorAll("[name]")];
  for (const button of others) if (!files.some(({ name }) => name === button.name)) button.remove();
  for (const { label, name } of files.filter(({ name }) => !others.some((button) => button.name === name))) {
    const onclick = saving(name, "text/csv", (result) => result.files.find((file) => file.name === name)?.text);
    downloads.append(element("button", { type: "button", name, onclick }, label));
  }
  holder.hidden = holder.inert = downloads.hidden = false;
}

/** A report must never be taken for the answer to settings that it was not made with. */
export function outdateReport() {
  holder.inert = true;
}

export function removeReport() {
  holder.hidden = downloads.hidden = true;
  holder.replaceChildren();
}
