/* The report's two charts, and the helper that makes its elements. */

/** An element whose string children are text, never markup. */
function make(tag, attributes = {}, ...children) {
  const isSvg = ["circle", "line", "polyline", "text", "title"].includes(tag);
  const element = isSvg
    ? document.createElementNS(document.querySelector("svg").namespaceURI, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Round ticks that cover the values, and the map from a value to a position. */
function linearAxis(values, first, last) {
  const least = Math.min(...values), most = Math.max(...values, least + 1);
  const step = [1, 2, 5, 10, 20].find((size) => (most - least) / size <= 6) ?? 25;
  const low = Math.floor(least / step) * step, high = Math.ceil(most / step) * step;
  return {
    ticks: Array.from({ length: (high - low) / step + 1 }, (_, i) => low + i * step),
    at: (value) => first + ((value - low) / (high - low)) * (last - first),
  };
}

/** Draws summaries by two measures, and returns a function that rings one of them. */
function drawFront(svg, { entries, random, xName, yName, words, onPick }) {
  const axis = (name, first, last) =>
    linearAxis([...entries.map((entry) => entry.measures[name]), ...random[name]], first, last);
  const [left, right, top, bottom] = [38, 370, 8, 240];
  const x = axis(xName, left, right), y = axis(yName, bottom, top);
  const place = (entry) => ({ cx: x.at(entry.measures[xName]), cy: y.at(entry.measures[yName]) });
  const label = (text, attributes) => make("text", { "text-anchor": "middle", ...attributes }, text);

  // From the right, each point of the front lies higher than all before it.
  const front = [];
  const references = entries.filter((entry) => entry.kind === "reference").map(place);
  for (const point of references.sort((a, b) => b.cx - a.cx || a.cy - b.cy)) {
    if (!(front.at(-1)?.cy <= point.cy)) front.push(point);
  }
  const ring = make("circle", { class: "ring", r: 7 });
  svg.replaceChildren(
    ...x.ticks.flatMap((tick) => [
      make("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom }),
      label(tick, { x: x.at(tick), y: bottom + 14 }),
    ]),
    ...y.ticks.flatMap((tick) => [
      make("line", { class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }),
      label(tick, { x: left - 6, y: y.at(tick) + 4, "text-anchor": "end" }),
    ]),
    label(`${xName}: ${words[xName]}`, { x: (left + right) / 2, y: bottom + 29 }),
    label(`${yName}: ${words[yName]}`, { transform: `translate(9 ${(top + bottom) / 2}) rotate(-90)` }),
    ...random[xName].map((value, i) =>
      make("circle", { class: "random", cx: x.at(value), cy: y.at(random[yName][i]), r: 2 })),
    make("polyline", { class: "edge", points: front.map((p) => `${p.cx},${p.cy}`).join(" ") }),
    ...entries.map((entry, index) => {
      const kind = entry.kind === "method" ? "method" : entry.optimal ? "optimal" : "beaten";
      const r = { method: 5.5, optimal: 4, beaten: 3 }[kind];
      const attributes = { class: `point ${kind}`, "data-index": index, r, ...place(entry) };
      const point = make("circle", attributes, make("title", {}, entry.name));
      point.addEventListener("click", () => onPick(entry));
      return point;
    }),
    ...entries.filter((entry) => entry.kind === "method").slice(0, 12).map((entry) => {
      const { cx, cy } = place(entry), side = cx > (left + right) / 2 ? -1 : 1;
      const where = { x: cx + 10 * side, y: cy + 4, "text-anchor": side < 0 ? "end" : "start" };
      return label(entry.name.slice(0, 24), { class: "name", ...where });
    }),
    ring,
  );
  return (entry) => Object.entries(place(entry)).forEach((pair) => ring.setAttribute(...pair));
}

/** Draws a square table of percentages, one pixel for each, with one row and column marked. */
function drawHeat(canvas, table, order, marked) {
  const n = (canvas.width = canvas.height = order.length);
  const context = canvas.getContext("2d"), image = context.createImageData(n, n);
  const [plain, accent] = ["--blue", "--accent"].map((name) => {
    const hex = getComputedStyle(canvas).getPropertyValue(name).trim();
    return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  });
  order.forEach((a, row) => order.forEach((b, column) => {
    const at = 4 * (row * n + column);
    image.data.set(a === marked || b === marked ? accent : plain, at);
    image.data[at + 3] = 12 + 3 * table[a][b];
  }));
  context.putImageData(image, 0, 0);
}
