// The one way to change the work, and undo and redo.
import { read, same, write } from "./cells.js";
import { cursor, select } from "./cursor.js";
import { flash } from "./dom.js";
import { record } from "./outbox.js";

const done = [],
  undone = [];

function commit(values) {
  const changes = [];
  for (const [key, value] of values) {
    const before = read(key);
    write(key, value);
    if (read(key) !== before) changes.push([key, before, read(key)]);
  }
  if (changes.length) record(changes);
  return changes;
}

/** Set cells to [key, value]. Changes in a row with the same `run` are undone as one. */
export function change(name, values, run) {
  const changes = commit(values);
  if (!changes.length) return;
  if (!run || done.at(-1)?.run !== run) {
    done.push({
      name,
      run,
      place: [cursor.anchor, cursor.unit],
      before: new Map(),
      after: new Map(),
    });
  }
  const step = done.at(-1);
  for (const [key, before, after] of changes) {
    if (!step.before.has(key)) step.before.set(key, before);
    step.after.set(key, after);
  }
  undone.length = 0;
}

function travel(from, to, expected, wanted, verb) {
  const step = from.pop();
  if (!step) return flash(`Nothing to ${verb.toLowerCase()}.`);
  if ([...step[expected]].some(([key, value]) => !same(read(key), value))) {
    return flash(`${verb} skipped: that has since been changed elsewhere.`);
  }
  commit(step[wanted]);
  to.push({ ...step, run: null });
  select(...step.place);
  flash(`${verb}: ${step.name}`);
}

export const undo = () => travel(done, undone, "after", "before", "Undo");
export const redo = () => travel(undone, done, "before", "after", "Redo");
