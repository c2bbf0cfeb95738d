// The bar that shows what Python is doing.

import { byId } from "./dom.js";

export function showProgress({ task, done, total }) {
  byId("progress").hidden = false;
  byId("task").textContent = task;
  if (total) byId("bar").value = done / total;
  else byId("bar").removeAttribute("value");
}

export function hideProgress() {
  if (document.activeElement === byId("cancel")) byId(byId("run").offsetParent ? "run" : "choose-files").focus();
  byId("progress").hidden = true;
}

export function onCancel(cancel) {
  byId("cancel").onclick = cancel;
  addEventListener("keydown", ({ key }) => key === "Escape" && !byId("progress").hidden && cancel());
}
