/* Fills the report's page from its data, and keeps its views on the same picked summary. */

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const FIRST_CONCEPTS = 8;

const { references, methods } = data;
const entries = [...references, ...methods];
const duration = data.ends.at(-1);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
references.forEach((entry, index) => (entry.optimal = data.optimal[index]));

const eventOf = new Map(data.events.flatMap((event) => event.units.map((unit) => [unit, event])));
const unitsOfConcept = data.concepts.map(() => []);
data.unitConcepts.forEach((held, unit) => held.forEach((c) => unitsOfConcept[c].push(unit)));

let picked = methods[0] ?? references.find((entry) => entry.optimal);
let showsAllConcepts = false;
let ringOnFront;

const timeline = new Timeline(byId("timeline"), {
  duration,
  timed: data.timed,
  onPick: ({ track }) => track?.entry && pick(track.entry),
  describe: ({ time, track }) => {
    const unit = Timeline.firstAfter(data.ends, time);
    const lines = [track.entry?.name ?? track.title];
    if (data.starts[unit] <= time) {
      const rating = data.rated ? `, rated ${data.ratings[unit]}` : "";
      lines.push(
        `Unit ${unit}, ${span(data.starts[unit], data.ends[unit])}${rating}`,
        eventOf.has(unit) && `Event: ${eventOf.get(unit).name}`,
        data.unitConcepts[unit].map((c) => data.concepts[c].name).join(", "),
        data.captions[unit],
        `In ${data.shares[unit]}% of the references`,
      );
    }
    return lines.filter(Boolean).join("\n");
  },
});

function span(start, end) {
  return `${timeline.format(start)}–${timeline.format(end)}`;
}

function fillList(id, pairs) {
  const item = ([term, value]) => make("div", {}, make("dt", {}, term), make("dd", {}, value));
  byId(id).replaceChildren(...pairs.map(item));
}

/** The intervals of some units, with touching ones joined if they have the same `groupOf`. */
function runsOf(units, groupOf = () => null) {
  const runs = { starts: [], ends: [], groups: [] };
  for (const unit of units) {
    if (runs.ends.at(-1) === data.starts[unit] && runs.groups.at(-1) === groupOf(unit)) {
      runs.ends.pop();
    } else {
      runs.starts.push(data.starts[unit]);
      runs.groups.push(groupOf(unit));
    }
    runs.ends.push(data.ends[unit]);
  }
  return runs;
}

function entryTrack(entry, style) {
  const [starts, ends] = [0, 1].map((side) => entry.intervals.map((pair) => pair[side]));
  return { entry, starts, ends, ...style };
}

function conceptTracks() {
  const shown = data.conceptOrder.slice(0, showsAllConcepts ? 500 : FIRST_CONCEPTS);
  const names = shown.map((c) => data.concepts[c].name);
  return shown.map((c, row) => {
    const { name, category, rating } = data.concepts[c];
    const full = category ? `${category}: ${name}` : name;
    return {
      ...runsOf(unitsOfConcept[c]),
      label: names.indexOf(name) === names.lastIndexOf(name) ? name : full,
      title: rating === null ? full : `${full} (rated ${rating})`,
      height: 11,
      gap: row ? 2 : 8,
      color: rating === 0 ? "--faint" : "--green",
    };
  });
}

function showTimeline() {
  const units = { starts: data.starts, ends: data.ends };
  const events = runsOf([...eventOf.keys()].sort((a, b) => a - b), (unit) => eventOf.get(unit));
  const height = Math.min(Math.max(Math.floor(200 / references.length), 2), 14);
  const isTall = height >= 11;
  timeline.setTracks([
    data.rated && { ...units, label: "Rating", heading: true, height: 40, values: data.ratings, max: 10, color: "--blue" },
    data.events.length && { ...events, label: "Events", heading: true, height: 15, gap: 4, texts: events.groups.map((event) => event.name), color: "--violet" },
    ...conceptTracks(),
    { ...units, label: "How often chosen", heading: true, height: 26, gap: 10, values: data.shares, max: 100, color: "--blue" },
    entryTrack(picked, { label: picked.name, heading: true, height: 15, gap: 6, color: "--accent" }),
    ...methods.filter((entry) => entry !== picked).map((entry) => entryTrack(entry, { label: entry.name, height: 11, color: "--gold" })),
    ...data.order.map((index, row) => entryTrack(references[index], {
      label: isTall ? references[index].name : row === 0 && `${references.length} references`,
      heading: !isTall,
      height,
      gap: row ? Number(height > 4) : 8,
      active: references[index] === picked,
      color: references[index] === picked ? "--accent" : "--blue",
    })),
  ].filter(Boolean));
  timeline.setMarks(picked.intervals);
}

function showFront() {
  const [xName, yName] = [byId("x-measure").value, byId("y-measure").value];
  ringOnFront = drawFront(byId("front"), { entries, random: data.random, xName, yName, words: data.words, onPick: pick });
  ringOnFront(picked);
}

function showPicked() {
  const names = ["AF1", ...data.axes].filter((name) => name in picked.measures);
  byId("meters").replaceChildren(...names.flatMap((name) => {
    const value = picked.measures[name], chance = mean(data.random[name]);
    return [
      make("span", { title: data.meanings[name] }, `${name} `, make("small", {}, data.words[name])),
      make("span", { class: "meter", title: `Random summaries reach ${chance.toFixed(1)}` },
        make("i", { style: `width:${Math.min(value, 100)}%` }),
        make("b", { style: `left:${chance}%` })),
      make("span", {}, value.toFixed(1)),
    ];
  }));
  const length = timeline.format(picked.measures.seconds ?? picked.measures.units);
  const weights = Object.entries(picked.weights).map(([term, w]) => `${term.replaceAll("_", " ")} ${w.toFixed(2)}`);
  byId("weights").textContent =
    `${length}${data.timed ? "" : " units"} in ${picked.intervals.length} clip${picked.intervals.length === 1 ? "" : "s"}.` +
    (weights.length ? ` Weights: ${weights.join(", ")}.` : "") +
    " The ticks show random summaries.";

  let next = 0;
  byId("clips").replaceChildren(...picked.intervals.map(([start, end]) => {
    const events = [], concepts = [];
    for (; data.starts[picked.units[next]] < end; next++) {
      const unit = picked.units[next];
      if (eventOf.has(unit)) events.push(eventOf.get(unit));
      concepts.push(...data.unitConcepts[unit].map((c) => data.concepts[c]));
    }
    concepts.sort((a, b) => b.rating - a.rating);
    const text = [...new Set([...events, ...concepts].map(({ name }) => name))].filter(Boolean).join(", ");
    const button = make("button", { title: text }, make("time", {}, span(start, end)), make("span", {}, text));
    button.addEventListener("click", () => {
      const margin = Math.max(2 * (end - start), (15 * duration) / data.ends.length);
      timeline.zoomTo(start - margin, end + margin);
    });
    return make("li", {}, button);
  }));
}

function pick(entry) {
  picked = entry;
  byId("picked").selectedIndex = entries.indexOf(entry);
  showTimeline();
  showPicked();
  ringOnFront(entry);
  drawHeat(byId("heat"), data.agreement, data.order, references.indexOf(entry));
}

function setUpAgreement() {
  const heat = byId("heat"), resting = "Each row is a reference. More colour is more alike.";
  const pairAt = ({ offsetX, offsetY }) => [offsetY / heat.clientHeight, offsetX / heat.clientWidth]
    .map((share) => data.order.at(Math.min(Math.max(share, 0), 0.9999) * data.order.length));
  heat.addEventListener("click", (event) => pick(references[pairAt(event)[0]]));
  heat.addEventListener("pointermove", (event) => {
    const [a, b] = pairAt(event);
    byId("pair").textContent = `References ${a} and ${b} have an F1 of ${data.agreement[a][b]}%.`;
  });
  heat.addEventListener("pointerleave", () => (byId("pair").textContent = resting));
  byId("pair").textContent = references.length > 1 ? resting : "There is only one reference.";
  if (references.length < 2) return;
  const of = (name) => references.map((entry) => entry.measures[name]);
  fillList("agreement-facts", [
    ["mean of all pairs", mean(of("AF1"))],
    ["mean with the nearest", mean(of("MF1"))],
    ["closest pair", Math.max(...of("MF1"))],
    ["random with a reference", mean(data.random.AF1)],
  ].map(([term, value]) => [term, `${value.toFixed(0)}%`]));
}

function fillMeasures() {
  const names = Object.keys(data.meanings);
  const cell = (row, [value, interval], name) => {
    const lost = row.beats[name] === false;
    const marks = lost ? { class: "not-better", title: "Does not beat random" } : {};
    return make("td", marks, (value || "–") + (lost ? "*" : ""), make("small", {}, interval));
  };
  const headings = names.map((name) =>
    make("th", { title: data.meanings[name] }, name, make("small", {}, data.words[name] ?? "")));
  byId("measures").replaceChildren(
    make("thead", {}, make("tr", {}, make("th"), ...headings)),
    make("tbody", {}, ...data.rows.map((row) => make("tr", { class: row.kind },
      make("th", { scope: "row" }, row.name),
      ...row.cells.map((content, column) => cell(row, content, names[column]))))),
  );
  byId("verdicts").replaceChildren(...data.rows.filter((row) => row.verdict).map((row) => {
    const lost = Object.values(row.beats).includes(false);
    return make("li", lost ? { class: "not-better" } : {}, (lost ? "* " : "") + row.verdict);
  }));
  byId("protocol").textContent = `Protocol: ${data.protocol}`;
  fillList("meanings", Object.entries(data.meanings));
}

function setUpControls() {
  const choices = ["AF1", ...data.axes, "VC", "UN"].filter((name) => name in references[0].measures);
  ["x-measure", "y-measure"].forEach((id, axis) => {
    byId(id).append(...choices.map((name) => make("option", { title: data.meanings[name] }, name)));
    byId(id).value = data.axes[axis];
    byId(id).addEventListener("change", showFront);
  });
  byId("picked").append(...entries.map((entry) => make("option", {}, entry.name)));
  byId("picked").addEventListener("change", ({ target }) => pick(entries[target.selectedIndex]));
  byId("zoom-in").addEventListener("click", () => timeline.zoomBy(2));
  byId("zoom-out").addEventListener("click", () => timeline.zoomBy(0.5));
  byId("zoom-all").addEventListener("click", () => timeline.zoomTo(0, duration));
  byId("more-concepts").textContent = `All ${data.conceptOrder.length} concepts`;
  byId("more-concepts").hidden = data.conceptOrder.length <= FIRST_CONCEPTS;
  byId("more-concepts").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", (showsAllConcepts = !showsAllConcepts));
    showTimeline();
  });
  byId("method-key").hidden = !methods.length;
}

byId("description").textContent = data.description;
fillList("facts", [
  ...(data.timed ? [["long", Timeline.clock(duration)]] : []),
  ["units", data.ends.length.toLocaleString("en")],
  ["concepts", data.conceptOrder.length],
  ["events", data.events.length],
  ["references", references.length],
]);
setUpControls();
setUpAgreement();
fillMeasures();
showFront();
pick(picked);
