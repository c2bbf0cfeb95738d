"use strict";
// The same in every report, so that a content security policy can allow it by its hash.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const element = (tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });
  const config = JSON.parse(document.getElementById("theme").textContent);
  const tooltip = document.getElementById("tooltip");

  function show(cells, { pageX, pageY }) {
    tooltip.hidden = false;
    tooltip.replaceChildren(...cells);
    tooltip.style.left = 0;
    const room = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
    const above = pageY - tooltip.offsetHeight - 16;
    tooltip.style.left = `${Math.max(8, Math.min(pageX + 14, room))}px`;
    tooltip.style.top = `${above < scrollY ? pageY + 24 : above}px`;
  }

  function showTooltip(_handler, event, _item, values) {
    if (values) {
      show(Object.entries(values).flatMap(([name, value]) => [element("span", name), element("b", value)]), event);
    } else {
      tooltip.hidden = true;
    }
  }

  // A finger does not hover, so a tap shows the values of the mark under it, until the next tap.
  document.addEventListener("pointerdown", () => { tooltip.hidden = true; });
  const showOnTap = (event, item) => showTooltip(null, event, item, item?.tooltip);

  // A chart is drawn when it first has a width, and again when that changes.
  const drawn = new Map();

  async function draw(plot) {
    const width = plot.clientWidth;
    if (!width || drawn.get(plot)?.width === width) return;
    drawn.get(plot)?.finalize();
    const marks = JSON.parse(plot.nextElementSibling.textContent);
    // A chart without a height of its own is square.
    const autosize = { type: marks.height ? "fit-x" : "fit", contains: "padding" };
    const spec = { width, height: width - 12, padding: 3, autosize, config, background: null, ...marks };
    // `ast` makes Vega interpret its expressions, where it would otherwise need eval.
    const options = { ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip: showTooltip };
    const { view, finalize } = await vegaEmbed(plot, spec, { ...options, mode: "vega-lite" });
    view.addEventListener("click", showOnTap);
    drawn.set(plot, { width, finalize });
    plot.dataset.drawn = width;
  }

  let queue = Promise.resolve();
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  const enqueue = (plot) => {
    queue = queue.then(pause).then(() => draw(plot)).catch(console.error);
  };
  const resized = new ResizeObserver((entries) => entries.forEach((entry) => enqueue(entry.target)));

  // Choosing a source in one section chooses it in every section that has it.
  const tabs = [];

  function choose(label) {
    for (const group of tabs.filter((group) => group.some((tab) => tab.label === label))) {
      for (const tab of group) {
        tab.panel.hidden = tab.label !== label;
        tab.button.setAttribute("aria-pressed", tab.label === label);
      }
    }
  }

  function addTabs(section, panels) {
    const bar = Object.assign(element("div"), { className: "tabs" });
    const group = panels.map((panel, place) => {
      const label = panel.querySelector("h3").textContent;
      const button = bar.appendChild(element("button", label));
      button.setAttribute("aria-pressed", place === 0);
      panel.hidden = place > 0;
      button.addEventListener("click", () => {
        const before = bar.getBoundingClientRect().top;
        choose(label);
        scrollBy(0, bar.getBoundingClientRect().top - before);
      });
      return { label, button, panel };
    });
    section.querySelector("h2").after(bar);
    tabs.push(group);
  }

  for (const section of all("section")) {
    const panels = all(".panel", section);
    if (panels.length > 1) addTabs(section, panels);
  }
  document.documentElement.classList.add("scripted");
  all(".plot").forEach((plot) => {
    enqueue(plot); // a frame that is out of sight gets no calls from the observer
    resized.observe(plot);
  });

  // A term shows its meaning where it stands. Without scripts, it is a link to the glossary.
  for (const term of all("a.term")) {
    term.addEventListener("click", (event) => {
      event.preventDefault();
      const { left, top } = term.getBoundingClientRect();
      const meaning = element("p", document.getElementById(term.hash.slice(1)).textContent);
      show([meaning], { pageX: left + scrollX, pageY: top + scrollY });
    });
    term.addEventListener("blur", () => { tooltip.hidden = true; });
  }

  // A long table shows its first rows, and carries the others as text, to be found by name.
  for (const block of all("script.index")) {
    const { column, lines, of } = JSON.parse(block.textContent);
    const body = block.parentElement.querySelector("tbody");
    const [blank, most] = [body.rows[0].cloneNode(true), body.rows.length];
    const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").trim().toLowerCase();
    const rows = lines.map((line) => line.split("\t")).map((cells) => ({ cells, name: plain(cells[column]) }));
    const box = Object.assign(element("input"), { type: "search", className: "find", placeholder: "Find a name" });
    const count = Object.assign(element("output"), { className: "note" });
    box.setAttribute("aria-label", box.placeholder);
    box.addEventListener("input", () => {
      const wanted = plain(box.value);
      const found = rows.filter(({ name }) => name.includes(wanted));
      found.sort((one, other) => (other.name === wanted) - (one.name === wanted));
      body.replaceChildren(...found.slice(0, most).map(({ cells }) => {
        const row = blank.cloneNode(true);
        cells.forEach((text, place) => { row.cells[place].textContent = text; });
        return row;
      }));
      const among = rows.length < of ? ` among the first ${rows.length.toLocaleString("en")}` : "";
      count.textContent = wanted && `${found.length.toLocaleString("en")} found${among}`;
    });
    block.after(box, count);
  }

  // In a frame made from text, a link to "#name" would load the framing page.
  for (const link of all("a[href^='#']:not(.term)")) {
    link.addEventListener("click", (event) => {
      if (!location.protocol.startsWith("about")) return;
      event.preventDefault();
      document.getElementById(link.hash.slice(1)).scrollIntoView();
    });
  }
})();
