const WIDEST = 760;
const PRINTED_WIDTH = 680; // of A4 within the margins that the style sheet sets

const drawings = new Map();
const hiddenMeasures = new Set();
const dataOf = (figure) => JSON.parse(figure.querySelector("script").textContent);
const choiceBoxes = (within) => [...within.querySelectorAll(".choice input")];
const isLogarithmic = (figure) => figure.querySelector("[data-action=log][aria-pressed=true]");

// The chart as it is to be shown now. Its size follows `sized` in charts.py.
function currentSpec(figure) {
  const spec = dataOf(figure);
  const shape = spec.usermeta;
  const parameters = Object.fromEntries(spec.params.map((each) => [each.name, each]));
  const font = parameters.font.value;
  const room = Math.floor(Math.min(figure.clientWidth, shape.mostEms ? shape.mostEms * font : WIDEST));
  parameters.room.value = spec.width = room;
  spec.height = shape.aspect ? Math.round(shape.aspect * room) : { step: shape.rowEms * font };
  spec.autosize = { type: "fit-x", contains: "padding" };
  if (parameters.shown?.value.length > 1) {
    parameters.shown.value = parameters.shown.value.filter((name) => !hiddenMeasures.has(name));
  }
  const leaveOut = (name) => (spec.layer &&= spec.layer.filter((layer) => layer.name !== name));
  if (parameters.shown?.value.length === 0) leaveOut("lines"); // Vega cannot lay out an empty legend
  if (parameters.band && !parameters.shown.value.includes(parameters.band.value.measure)) leaveOut("interval");
  const hover = spec.layer?.find((layer) => layer.name === "hover")?.encoding;
  if (hover) hover.tooltip = hover.tooltip.filter((line) => !hiddenMeasures.has(line.title?.trim()));
  if (isLogarithmic(figure)) {
    spec.encoding.x.scale = { type: "log", domain: shape.logDomain, nice: false };
    if (parameters.top) parameters.top.value = shape.logTop;
  }
  return spec;
}

// The chart's view, drawn anew only if something has changed.
async function viewOf(figure) {
  const spec = currentSpec(figure);
  const state = JSON.stringify([spec.params, spec.encoding?.x.scale]);
  const earlier = drawings.get(figure);
  if (earlier?.state !== state) {
    const drawing = Promise.resolve(earlier?.drawing).then((old) => {
      old?.finalize();
      return vegaEmbed(figure.querySelector(".chart"), spec, { actions: false, renderer: "svg" });
    });
    drawings.set(figure, { state, drawing });
  }
  return (await drawings.get(figure).drawing).view;
}

// One at a time, so that the page can be used meanwhile. Folded charts wait until they are opened.
/** @param {Element} [first] */
async function drawUnfolded(first) {
  delete document.body.dataset.drawn;
  const figures = [...document.querySelectorAll("figure:has(.chart)")];
  for (const figure of first ? [first, ...figures] : figures) {
    if (figure.closest("details:not([open])") || !figure.clientWidth) continue;
    await viewOf(figure);
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.drawn = "true";
}

function download(figure, kind, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = `${figure.id}.${kind}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A browser gives no picture of a canvas that is too large for it.
async function savePng(figure) {
  const canvas = await (await viewOf(figure)).toCanvas(3);
  canvas.toBlob((png) => (png ? download(figure, "png", png) : alert("This browser cannot make a PNG of this chart. Save it as SVG or PDF.")));
}

// The browser's own PDF writer keeps the chart as vectors and embeds the fonts of any script.
// As an image, the chart cannot confuse its clipping paths with those of the hidden page.
async function printAlone(figure) {
  document.getElementById("printed")?.remove();
  const picture = new Image();
  const svg = await (await viewOf(figure)).toSVG();
  picture.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await picture.decode();
  const sheet = document.createElement("div");
  sheet.id = "printed";
  const size = `${picture.naturalWidth + 1}px ${picture.naturalHeight + 1}px`;
  sheet.append(picture, Object.assign(document.createElement("style"), { textContent: `@page { size: ${size}; margin: 0 }` }));
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

function setMeasuresHidden(names, isHidden, figure) {
  for (const name of names) isHidden ? hiddenMeasures.add(name) : hiddenMeasures.delete(name);
  for (const box of choiceBoxes(document)) box.checked = !hiddenMeasures.has(box.value);
  document.body.classList.toggle("choosing", hiddenMeasures.size > 0);
  drawUnfolded(figure);
}

const namesIn = (figure) => choiceBoxes(figure).map((box) => box.value);

const actions = {
  csv: (figure) => download(figure, "csv", dataOf(figure).csv),
  tex: (figure) => download(figure, "tex", dataOf(figure).tex),
  svg: async (figure) => download(figure, "svg", await (await viewOf(figure)).toSVG()),
  png: savePng,
  pdf: printAlone,
  choose: (figure, box) => setMeasuresHidden([box.value], !box.checked, figure),
  all: (figure) => setMeasuresHidden([...hiddenMeasures], false, figure),
  none: (figure) => setMeasuresHidden(namesIn(figure), true, figure),
  log(figure, button) {
    button.setAttribute("aria-pressed", !isLogarithmic(figure));
    viewOf(figure);
  },
};

// On paper nothing scrolls, so a wide table is made smaller.
function fitTablesToPaper() {
  for (const table of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".scroll table"))) {
    table.style.setProperty("--fit", String(table.closest(".row") ? 1 : Math.min(1, PRINTED_WIDTH / table.offsetWidth)));
  }
}

let resizing;
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.action) actions[target.dataset.action]?.(target.closest("figure"), target);
});
document.addEventListener("toggle", () => drawUnfolded(), true);
addEventListener("beforeprint", fitTablesToPaper);
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawUnfolded, 200);
});
await drawUnfolded();
