// A heatmap is one stop for the Tab key, not hundreds. The arrow keys move within it.

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

for (const table of document.querySelectorAll("table.heatmap")) {
  const links = [...table.querySelectorAll("a")];
  const enterAt = (chosen) => links.forEach((link) => (link.tabIndex = link === chosen ? 0 : -1));
  enterAt(links[0]);
  table.addEventListener("focusin", ({ target }) => enterAt(target));
  table.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    nearest(links, event.target, STEPS[event.key])?.focus();
  });
}

function place(link) {
  const cell = link.closest("td, th");
  return [cell.parentElement.rowIndex, cell.cellIndex];
}

// The closest link in that direction, even off the straight line, so that empty squares cut nothing off.
function nearest(links, from, [down, across]) {
  const [row, column] = place(from);
  const distance = (link) => {
    const [rows, columns] = [place(link)[0] - row, place(link)[1] - column];
    const ahead = rows * down + columns * across;
    const aside = Math.abs(down ? columns : rows);
    if (ahead <= 0 || (across && aside)) return Infinity;
    return ahead * 1000 + aside;
  };
  const best = links.reduce((one, other) => (distance(other) < distance(one) ? other : one));
  return distance(best) < Infinity ? best : null;
}
