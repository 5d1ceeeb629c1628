// References made from the annotation so far. Once asked for, they follow it as it grows.
import { post, Refusal } from "./api.js";
import { versions } from "./cells.js";
import { cursor, setMode } from "./cursor.js";
import { $, counted, make, update, watch } from "./dom.js";
import { outbox } from "./outbox.js";
import { playSummary } from "./player.js";
import { server } from "./sync.js";

const IDLE_MS = 1500;
const MEASURES = {
  IMP: "Importance",
  MC: "Events kept whole",
  DT: "Diversity in time",
  DC: "Diversity of concepts",
};

/** `made` is the state of the work that they come from. */
export const preview = { references: [], chosen: -1, made: null, isBusy: false, failure: null };
const state = () => `${versions.unit} ${versions.concepts} ${versions.budget}`;
let timer = 0;

async function generate() {
  const made = state();
  update(preview, { isBusy: true });
  try {
    const { references } = await post("/api/preview");
    update(preview, { references, made, chosen: -1, failure: null });
  } catch (error) {
    if (error instanceof Refusal) update(preview, { references: [], made, failure: error.message });
    else await new Promise((wake) => setTimeout(wake, IDLE_MS));
  }
  update(preview, { isBusy: false });
}

export function playReference(index) {
  const { references } = preview,
    chosen = (index + references.length) % references.length;
  if (!references[chosen]) return;
  setMode("preview");
  update(preview, { chosen });
  playSummary(`reference ${chosen + 1}`, references[chosen].segments);
}

watch(
  () => [cursor.mode === "preview", state(), outbox.size, preview.isBusy, server.trouble],
  (isOpen) => {
    clearTimeout(timer);
    const isWanted = (isOpen || preview.made) && preview.made !== state();
    if (!isWanted || outbox.size || preview.isBusy || server.trouble) return;
    timer = setTimeout(generate, isOpen ? 0 : IDLE_MS);
  },
);

function row({ segments, measures }, index) {
  const length = segments.reduce((sum, [start, end]) => sum + end - start, 0);
  const scores = Object.keys(MEASURES)
    .filter((name) => name in measures)
    .map((name) =>
      make(
        "label",
        { title: MEASURES[name] },
        `${name} ${Math.round(measures[name])}`,
        make("progress", { max: 100, value: measures[name] }),
      ),
    );
  return make(
    "button",
    { ariaPressed: index === preview.chosen, onclick: () => playReference(index) },
    make("kbd", {}, String(index + 1)),
    make("b", {}, Timeline.clock(length, length < 60 ? 1 : 0)),
    make("span.quiet", {}, counted(segments.length, "part")),
    ...scores,
  );
}

watch(
  () => [preview.references, preview.chosen],
  (references) => {
    $("#references").replaceChildren(...references.map(row));
  },
);

watch(
  () => [preview.made === state(), preview.failure],
  (isCurrent, failure) => {
    const waiting = preview.made ? "Updating…" : "Generating… The first time takes longest.";
    $("#preview-note").textContent = isCurrent
      ? (failure ?? "Choose one to play it. Measures are in percent of the best possible.")
      : waiting;
  },
);
