// Changes that the server has not confirmed. They are also kept in the browser's storage, so they
// outlast a reload, and another tab takes over those of a tab that was closed.
import { about } from "./about.js";
import { same, write } from "./cells.js";
import { redraw } from "./dom.js";

const prefix = `unsaved:${about.identity}:`,
  own = prefix + crypto.randomUUID();
const waiting = new Map(); // a cell's key → { key, was: [what the file may hold], now }
const inherited = new Set(); // the storage keys of tabs that are gone

export const outbox = { size: 0, isStored: true, onchange: () => {} };

function store() {
  try {
    if (waiting.size) localStorage.setItem(own, JSON.stringify([...waiting.values()]));
    else localStorage.removeItem(own);
    outbox.isStored = true;
  } catch {
    outbox.isStored = false; // the storage is full
  }
  outbox.size = waiting.size;
  redraw();
}

/** `changes` are [key, the value before, the value now]. */
export function record(changes) {
  for (const [key, before, now] of changes) {
    waiting.set(key, { key, was: waiting.get(key)?.was ?? [before], now });
  }
  store();
  outbox.onchange();
}

/** The edits to send. If no answer comes, the file may hold them or not, so both are allowed. */
export function dispatch() {
  const edits = [...waiting.values()];
  for (const { was, now } of edits) if (!was.some((value) => same(value, now))) was.push(now);
  store();
  return edits;
}

export function confirm(edits) {
  for (const { key, now } of edits) {
    if (same(waiting.get(key).now, now)) waiting.delete(key);
    else waiting.get(key).was = [now];
  }
  store();
  takeOver();
}

/** End a conflict: give up our value of a cell, or accept that it replaces the saved one. */
export function settle(key, saved, keepOurs) {
  if (keepOurs) waiting.get(key).was = [saved];
  else {
    waiting.delete(key);
    write(key, saved);
  }
  store();
}

export const isWaiting = (key) => waiting.has(key);

/** One tab's changes at a time, so that the server finds any conflict between them. */
function takeOver() {
  for (const key of inherited) {
    if (waiting.size) return;
    for (const edit of JSON.parse(localStorage.getItem(key)) ?? []) {
      waiting.set(edit.key, edit);
      write(edit.key, edit.now);
    }
    store();
    if (outbox.isStored) localStorage.removeItem(key);
    inherited.delete(key);
    outbox.onchange();
  }
}

// Each tab holds the lock of its storage key for life, so that lock frees when the tab is gone.
const forever = new Promise(() => {}),
  watched = new Set([own]);
await new Promise((held) => navigator.locks.request(own, () => (held(), forever)));

function inherit(key) {
  if (!key?.startsWith(prefix) || watched.has(key)) return;
  watched.add(key);
  navigator.locks.request(key, () => {
    inherited.add(key);
    takeOver();
    return forever;
  });
}

export function lookForOrphans() {
  Object.keys(localStorage).forEach(inherit);
  addEventListener("storage", (event) => inherit(event.key));
}

addEventListener(
  "beforeunload",
  (event) => waiting.size && !outbox.isStored && event.preventDefault(),
);
