// The server's notes on files that were left out.

// Splits "name (reason)" into its two parts, either of which may have brackets of its own.
export function nameAndReason(note) {
  for (let [at, depth] = [note.length - 1, 0]; at > 0; at--) {
    depth += { ")": 1, "(": -1 }[note[at]] ?? 0;
    if (!depth) return note[at] === "(" ? [note.slice(0, at - 1), note.slice(at + 1, -1)] : [note, ""];
  }
  return [note, ""];
}
