// The ways in which data arrive: chosen, dropped, pasted or simulated.

import { byId } from "./dom.js";
import { chosen, dropped, hasFiles } from "./intake.js";

const TYPING_PAUSE = 600; // milliseconds

/** `attach` takes a file field and its files. `paste` is told whether the user pressed its button. */
export function listenForData({ open, attach, paste, example }) {
  for (const kind of ["files", "folder"]) {
    byId(`choose-${kind}`).onclick = () => byId(kind).click();
    byId(kind).onchange = ({ target }) => {
      if (target.files.length) open(chosen(target));
      target.value = ""; // so that a corrected file can be chosen again
    };
  }
  for (const button of document.querySelectorAll("[data-example]")) {
    button.onclick = () => example(button.dataset.example);
  }
  for (const field of document.querySelectorAll("[data-widget=file]")) {
    const input = field.querySelector("input");
    input.onchange = () => attach(field, chosen(input));
    field.querySelector("button").onclick = () => {
      input.focus();
      attach(field, []);
    };
  }
  listenForText(paste);
  listenForDrops(open, attach);
}

function listenForText(paste) {
  byId("show-paste").onclick = ({ target }) => {
    byId("paste").hidden = !byId("paste").hidden;
    target.ariaExpanded = !byId("paste").hidden;
    byId("pasted").focus();
  };
  let timer;
  const after = (pause, asked) => () => {
    clearTimeout(timer);
    timer = setTimeout(paste, pause, { asked });
  };
  byId("pasted").oninput = after(TYPING_PAUSE, false);
  byId("use-pasted").onclick = () => {
    clearTimeout(timer);
    paste({ asked: true });
  };
}

function listenForDrops(open, attach) {
  // A folded group counts too, as its field for a file cannot be seen.
  const fieldAt = ({ target }) =>
    target.closest?.("[data-widget=file]") ?? target.closest?.("details")?.querySelector("[data-widget=file]");
  const highlight = (place) => {
    document.querySelector(".over")?.classList.remove("over");
    place?.classList.add("over");
  };
  document.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(fieldAt(event) ?? byId("drop"));
  };
  document.ondragleave = () => highlight();
  document.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight();
    const [field, files] = [fieldAt(event), dropped(event.dataTransfer)];
    if (!field) {
      location.hash = "audit";
      return open(files);
    }
    field.closest("details").open = true;
    field.querySelector("input").files = event.dataTransfer.files;
    attach(field, files);
  };
}
