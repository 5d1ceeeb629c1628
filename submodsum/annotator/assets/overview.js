// The whole video on one timeline, drawn by the same code as in the HTML report.
import { ends, everyUnit, intervals, runs, span, starts, unitAt } from "./about.js";
import { isAnnotated, namesOf, picks, tagId, unit, versions } from "./cells.js";
import { cursor, first, last, moveTo, select } from "./cursor.js";
import { $, watch } from "./dom.js";
import { eventName } from "./events.js";
import { playhead } from "./player.js";
import { playReference, preview } from "./preview.js";
import { video } from "./source.js";
import { concepts, MAX_RATING } from "./vocabulary.js";

export const view = new Timeline($("#timeline"), {
  duration: ends.at(-1),
  labelWidth: 76,
  onPick({ time, track, index }, event) {
    if (track?.pick) track.pick();
    else if (track?.runs?.[index]) select(...track.runs[index]);
    else moveTo(unitAt(time), event.shiftKey);
  },
  describe({ time }) {
    const index = unitAt(time),
      cell = unit(index);
    const lines = [namesOf(cell), cell.event && eventName(cell.event), cell.caption];
    return [`Unit ${index + 1}, ${span(index)}`, ...lines].filter(Boolean).join("\n").slice(0, 300);
  },
});
// With the focus, it would take Shift+arrow away from selecting.
$("#timeline").onfocus = ({ target }) => target.blur();
$("#timeline").tabIndex = -1;

const blocks = (some) => ({
  starts: some.map(([start]) => start),
  ends: some.map(([, end]) => end),
});

let conceptRatings, unitRatings;
watch(
  () => [versions.concepts],
  () => {
    conceptRatings = new Map(concepts().map((row) => [tagId(row), row[2]]));
    unitRatings = new WeakMap();
  },
);

/** As in the annotation model, except that a concept still to be rated counts as 1. */
function rating(index) {
  const cell = unit(index);
  if (!unitRatings.has(cell)) {
    const rated = cell.concepts.map((tag) => conceptRatings.get(tagId(tag)) ?? 1);
    const best = rated.includes(0) ? 0 : Math.max(0, ...rated);
    unitRatings.set(cell, cell.transition ? 0 : (cell.rating ?? best));
  }
  return unitRatings.get(cell);
}

function eventTrack() {
  const parts = [];
  for (const index of everyUnit) {
    const { event } = unit(index);
    if (event && unit(index - 1)?.event?.first === event.first) parts.at(-1)[1] = index;
    else if (event) parts.push([index, index]);
  }
  return {
    label: "Events",
    height: 14,
    color: "--event",
    runs: parts,
    texts: parts.map(([index]) => eventName(unit(index).event)),
    ...blocks(parts.map(([from, to]) => [starts[from], ends[to]])),
  };
}

const summaryTrack = (units) => ({
  label: "Summary",
  height: 11,
  color: "--good",
  runs: runs(units),
  ...blocks(intervals(units)),
});

const unitColor = (i) => (unit(i).transition ? "--muted" : isAnnotated(i) ? "--tagged" : "--line");

const inputs = () => [
  versions.unit,
  versions.concepts,
  versions.pick,
  preview.references,
  cursor.show,
];
watch(inputs, () =>
  view.setTracks([
    { label: "Units", height: 11, starts, ends, colors: everyUnit.map(unitColor) },
    {
      label: "Rating",
      height: 20,
      color: "--rating",
      starts,
      ends,
      values: everyUnit.map(rating),
      max: MAX_RATING,
    },
    eventTrack(),
    summaryTrack(picks()),
    ...preview.references.map(({ segments }, k) => ({
      label: k ? "" : "References",
      height: 4,
      gap: k ? 1 : 3,
      color: "--reference",
      active: cursor.show?.intervals === segments,
      pick: () => playReference(k),
      ...blocks(segments),
    })),
  ]),
);

watch(
  () => [first(), last()],
  (from, to) => {
    view.setMarks([[starts[from], ends[to]]]);
    view.reveal(starts[cursor.unit]);
  },
);
video.addEventListener("timeupdate", () => view.setCursor(playhead()));
