// Each view has an address: its name after the #, and what it shows as a query after that.

export const viewName = () => location.hash.slice(1).split("?")[0];
export const parameters = () => new URLSearchParams(location.hash.slice(location.hash.indexOf("?") + 1 || Infinity));

// A list gives a parameter for each of its values. Empty values are left out.
export function hashOf(name, values = {}) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value].flat().map((each) => [key, each]));
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value || value === 0)));
  return `#${name}${query && "?"}${query}`;
}

export function go(hash, { replace = false } = {}) {
  history[replace || hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new Event("hashchange"));
}
