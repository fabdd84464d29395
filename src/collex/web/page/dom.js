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
