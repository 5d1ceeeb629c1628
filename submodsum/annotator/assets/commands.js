// Every command with its keys. The keyboard, the buttons, the hints and the help all read this.
import { count, intervals, starts } from "./about.js";
import { picks } from "./cells.js";
import { cursor, moveTo, nextUnannotated, setMode } from "./cursor.js";
import { $ } from "./dom.js";
import { askForEvent, leaveEvents } from "./events.js";
import { findConcept } from "./finder.js";
import { nextFinding } from "./findings.js";
import { redo, undo } from "./history.js";
import { view } from "./overview.js";
import { changeSpeed, playSummary, togglePause, toggleSound } from "./player.js";
import { playReference, preview } from "./preview.js";
import { askForBudget, askForPlace } from "./questions.js";
import * as tagging from "./tagging.js";
import { editVocabulary } from "./vocabulary-editor.js";

const move = (target) => ({
  extends: true,
  repeats: true,
  run: (extend) => moveTo(target(), extend),
});
const zoom = (factor) => () => view.zoomBy(factor, starts[cursor.unit]);

/**
 * `hint` puts a command in the footer. With `extends`, Shift makes it select. Only one that
 * `repeats` goes on while its key is held. The keys of a group with a `mode` work only in that.
 */
export const GROUPS = [
  {
    title: "Move",
    commands: {
      next: { keys: ["→"], text: "Next unit", ...move(() => cursor.unit + 1) },
      back: { keys: ["←"], text: "Previous unit", ...move(() => cursor.unit - 1) },
      leap: { keys: ["PageDown"], text: "Ten units on", ...move(() => cursor.unit + 10) },
      leapBack: { keys: ["PageUp"], text: "Ten units back", ...move(() => cursor.unit - 10) },
      start: { keys: ["Home"], text: "First unit", ...move(() => 0) },
      end: { keys: ["End"], text: "Last unit", ...move(() => count - 1) },
      extend: { keys: ["Shift+→"], text: "Select a range; so with any move above", hint: "select" },
      collapse: {
        keys: ["Escape"],
        text: "Select this unit alone",
        run: () => moveTo(cursor.unit),
      },
      go: { keys: ["G"], text: "Go to a unit, a time or a range", run: askForPlace },
      unannotated: {
        keys: ["N"],
        text: "Next unannotated unit",
        hint: "next empty",
        run: nextUnannotated,
      },
      finding: { keys: ["I"], text: "Next finding", run: nextFinding },
    },
  },
  {
    title: "Annotate",
    mode: "annotate",
    commands: {
      tick: { keys: ["1–9", "a–z"], text: "A category, then a concept to tick", hint: "tick" },
      repeat: {
        keys: ["Enter"],
        text: "If empty, same as previous; then go on",
        hint: "same as previous, go on",
        repeats: true,
        run: tagging.repeatAndGoOn,
      },
      find: { keys: ["/"], text: "Find or add a concept", run: () => findConcept(cursor.category) },
      copyPrevious: {
        keys: ["C"],
        text: "Copy the previous unit",
        hint: "copy previous",
        run: tagging.copyPrevious,
      },
      fill: {
        keys: ["F"],
        text: "Fill the range from where it began",
        hint: "fill range",
        run: tagging.fillRange,
      },
      copy: { keys: ["Ctrl+C"], text: "Copy this unit's concepts", run: tagging.copy },
      paste: { keys: ["Ctrl+V"], text: "Paste them", run: tagging.paste },
      clear: { keys: ["Delete", "Backspace"], text: "Clear", run: tagging.clear },
    },
  },
  {
    title: "Describe",
    commands: {
      caption: { keys: ["W"], text: "Write a caption", run: () => $("#caption").focus() },
      transition: { keys: ["T"], text: "Mark as a transition", run: tagging.toggleTransition },
      event: { keys: ["E"], text: "Make the range an event", run: askForEvent },
      leaveEvent: {
        keys: ["Shift+E"],
        text: "Take units out of their event",
        run: () => leaveEvents(),
      },
      ratings: { keys: ["R"], text: "Rate, rename and remove concepts", run: editVocabulary },
    },
  },
  {
    title: "Summary",
    mode: "summary",
    commands: {
      pick: {
        keys: ["X"],
        text: "Pick or unpick",
        hint: "pick or unpick",
        run: tagging.togglePicks,
      },
      pickAndGoOn: {
        keys: ["Enter"],
        text: "Pick, and go on",
        hint: "pick, go on",
        run: tagging.pickAndGoOn,
      },
      playSummary: {
        keys: ["V"],
        text: "Play your summary",
        run: () => playSummary("your summary", intervals(picks())),
      },
    },
  },
  {
    title: "Preview",
    mode: "preview",
    commands: {
      reference: { keys: ["1–6"], text: "Play that reference", hint: "play a reference" },
      nextReference: {
        keys: ["↓"],
        text: "Play the next",
        hint: "next",
        run: () => playReference(preview.chosen + 1),
      },
      lastReference: {
        keys: ["↑"],
        text: "Play the previous",
        run: () => playReference(Math.max(preview.chosen, 0) - 1),
      },
    },
  },
  {
    title: "Watch",
    commands: {
      pause: { keys: ["Space"], text: "Pause or play", hint: "pause", run: togglePause },
      faster: { keys: ["]"], text: "Faster", run: () => changeSpeed(1) },
      slower: { keys: ["["], text: "Slower", run: () => changeSpeed(-1) },
      sound: { keys: ["M"], text: "Sound on or off", run: toggleSound },
      zoomIn: { keys: ["+", "="], text: "Zoom the timeline in", run: zoom(2) },
      zoomOut: { keys: ["-"], text: "Zoom out", run: zoom(0.5) },
    },
  },
  {
    title: "Anywhere",
    commands: {
      annotate: { keys: ["A"], text: "Annotate", run: () => setMode("annotate") },
      summary: { keys: ["S"], text: "Mark a summary", run: () => setMode("summary") },
      preview: { keys: ["P"], text: "Preview references", run: () => setMode("preview") },
      budget: { keys: ["B"], text: "Set the budget", run: askForBudget },
      undo: { keys: ["Z", "Ctrl+Z"], text: "Undo", hint: "undo", repeats: true, run: undo },
      redo: { keys: ["Shift+Z", "Ctrl+Shift+Z"], text: "Redo", repeats: true, run: redo },
      help: {
        keys: ["?"],
        text: "These keys",
        hint: "all keys",
        run: () => $("#help").showModal(),
      },
    },
  },
];

export const commandsOf = (mode) =>
  GROUPS.filter((group) => (group.mode ?? mode) === mode).flatMap((g) => Object.values(g.commands));
