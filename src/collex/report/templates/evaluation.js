const drawings = new Map();
const dataOf = (figure) => JSON.parse(figure.querySelector("script").textContent);

function draw(figure, logarithmic = false) {
  const spec = dataOf(figure);
  const stretch = (scale) =>
    scale.name === "x" ? { ...scale, type: "log", zero: false, domain: spec.usermeta.logDomain } : scale;
  const drawing = vegaEmbed(figure.querySelector(".chart"), spec, {
    actions: false,
    renderer: "svg",
    patch: (compiled) => (logarithmic ? { ...compiled, scales: compiled.scales.map(stretch) } : compiled),
  });
  drawings.get(figure)?.then((earlier) => earlier.finalize());
  drawings.set(figure, drawing);
  return drawing;
}

const viewOf = async (figure) => (await (drawings.get(figure) ?? draw(figure))).view;

// One at a time, so that the page can be read meanwhile. Folded charts wait until they are opened.
async function drawUnfolded(root) {
  for (const chart of root.querySelectorAll(".chart")) {
    if (chart.closest("details:not([open])")) continue;
    await viewOf(chart.closest("figure"));
    await new Promise((resume) => setTimeout(resume));
  }
}

function download(figure, kind, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = `${figure.id}.${kind}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// The browser's own PDF writer keeps the chart as vectors and embeds the fonts of any script.
async function printAlone(figure) {
  document.getElementById("printed")?.remove();
  const sheet = document.createElement("div");
  sheet.id = "printed";
  sheet.innerHTML = await (await viewOf(figure)).toSVG();
  const [width, height] = ["width", "height"].map((side) => Math.ceil(sheet.firstChild.getAttribute(side)) + 1);
  sheet.appendChild(document.createElement("style")).textContent = `@page { size: ${width}px ${height}px; margin: 0 }`;
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

const actions = {
  csv: (figure) => download(figure, "csv", dataOf(figure).csv),
  tex: (figure) => download(figure, "tex", dataOf(figure).tex),
  svg: async (figure) => download(figure, "svg", await (await viewOf(figure)).toSVG()),
  png: async (figure) => (await (await viewOf(figure)).toCanvas(3)).toBlob((png) => download(figure, "png", png)),
  pdf: printAlone,
  log(figure, button) {
    const pressed = button.getAttribute("aria-pressed") === "false";
    button.setAttribute("aria-pressed", pressed);
    draw(figure, pressed);
  },
};

document.addEventListener("click", ({ target }) => actions[target.dataset?.action]?.(target.closest("figure"), target));
document.addEventListener("toggle", ({ target }) => drawUnfolded(target), true);
await drawUnfolded(document);
document.body.dataset.drawn = "true";
