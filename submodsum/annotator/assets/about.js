// What never changes while the page is open: the video, its files and its units' times.
import { get, url } from "./api.js";

export const about = await get("/api/about");
export const { starts, ends } = about;
export const count = starts.length;
export const everyUnit = starts.map((_, unit) => unit);

export const unitAt = (time) => Math.min(Timeline.firstAfter(ends, time), count - 1);

export const span = (first, last = first) =>
  `${Timeline.clock(starts[first], 1)} – ${Timeline.clock(ends[last], 1)}`;

export const stillUrl = (unit, size) =>
  url(`/still/${size}/${unit}`, { of: about.identity + about.fingerprint });

/** Ascending units as runs [first, last] of units that touch. */
export function runs(units) {
  const found = [];
  for (const unit of units) {
    if (found.at(-1)?.[1] === unit - 1 && ends[unit - 1] >= starts[unit]) found.at(-1)[1] = unit;
    else found.push([unit, unit]);
  }
  return found;
}

export const intervals = (units) => runs(units).map(([first, last]) => [starts[first], ends[last]]);
