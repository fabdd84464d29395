// Building the page. Text only ever becomes a text node, never markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

// Children may be nested lists. False and null leave a gap out.
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function number(value) {
  if (value === undefined) return "";
  const whole = Number.isInteger(value) || Math.abs(value) >= 1000;
  return value.toLocaleString("en", whole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const date = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const badge = (decision) => element("span", { class: `badge ${decision}` }, decision);
export const button = (click, ...text) => element("button", { click }, ...text);
export const keycap = (name) => element("kbd", {}, name);
export const say = (text) => ($("spoken").textContent = text);

// Shows, replaces or (without content) removes the alert of that name.
export function notice(name, ...content) {
  const old = [...$("alerts").children].find((each) => each.dataset.name === name);
  const fresh = element("p", { "data-name": name }, content);
  if (!content.length) old?.remove();
  else if (!old) $("alerts").append(fresh);
  else if (old.textContent !== fresh.textContent) old.replaceWith(fresh);
}

export const hint = (...content) => element("p", { class: "hint" }, content);
export const link = (href, ...content) => element("a", { href }, content);
export const labelled = (text, control) => element("label", {}, element("span", {}, text), control);
export const primary = (click, ...text) => element("button", { click, class: "primary", type: "button" }, text);

export function fileSize(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1000)) / 3), 4);
  return `${number(Number((bytes / 1000 ** power).toPrecision(2)))} ${" kMGT"[power]}B`;
}

// A column is [heading, class, content of a row].
export function table(columns, rows) {
  const heads = columns.map(([title, kind]) => element("th", { class: kind, scope: "col" }, title));
  const cells = (row) => columns.map(([, kind, content]) => element("td", { class: kind }, content(row)));
  return element("table", {}, element("thead", {}, element("tr", {}, heads)), element("tbody", {}, rows.map((row) => element("tr", {}, cells(row)))));
}

// A figure with a bar behind it, which is `share` of the room long.
export function barred(text, share) {
  const node = element("span", { class: "barred" }, text);
  node.style.setProperty("--share", `${100 * Math.max(0, Math.min(share, 1))}%`);
  return node;
}

// An alert that the user can dismiss.
export const tell = (name, ...content) => notice(name, element("span", {}, content), button(() => notice(name), "Dismiss"));

// For a control's action: a failure is shown, and does not pass unseen.
export const attempt = (action) => async (...values) => {
  try {
    notice("action");
    await action(...values);
  } catch (failure) {
    tell("action", failure.message);
  }
};

// Whether the user agrees. Escape and Enter do not.
export function confirmed(title, text, action) {
  [$("question-title").textContent, $("question-text").textContent, $("agree").textContent] = [title, text, action];
  $("question").returnValue = "";
  $("question").showModal();
  return new Promise((resolve) => ($("question").onclose = () => resolve($("question").returnValue === "yes")));
}

export function showSection(id) {
  for (const section of document.querySelector("main").children) section.hidden = section.id !== id;
}
