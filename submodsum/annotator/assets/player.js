// Loops the current unit, or plays a summary by skipping from one of its intervals to the next.
import { ends, starts, stillUrl, unitAt } from "./about.js";
import { cursor } from "./cursor.js";
import { $, flash, update, watch } from "./dom.js";
import { source, video } from "./source.js";

const SPEEDS = [0.5, 1, 1.5, 2, 4];
// A unit is entered just after its start and left just before its end, or a neighbour would flash.
const LEAD = 0.002,
  TAIL = 0.03;

let intervals = [],
  at = 0,
  isPaused = false;

export const playhead = () => video.currentTime - source.offset;

function enter(index) {
  at = index % intervals.length;
  if (!video.readyState || source.note) return;
  video.currentTime = source.offset + intervals[at][0] + LEAD;
  if (!isPaused) video.play().catch(() => {}); // a later seek or pause may interrupt it
}

function follow() {
  if (!video.readyState || video.seeking || source.note) return;
  const [start, end] = intervals[at],
    time = playhead();
  const tail = Math.min(TAIL * video.playbackRate, (end - start) / 2);
  if (!isPaused && (video.ended || time >= end - tail)) return enter(at + 1);
  const unit = unitAt(Math.min(Math.max(time, start), end - LEAD));
  if (cursor.show && unit !== cursor.unit) update(cursor, { unit, anchor: unit });
}

/** In step with the video's frames, since each change makes the browser paint. */
function showProgress() {
  const lengths = intervals.map(([start, end]) => end - start),
    sum = (a, b) => a + b;
  const played = lengths.slice(0, at).reduce(sum, playhead() - intervals[at][0]);
  $("#played").value = played / lengths.reduce(sum) || 0;
  video.requestVideoFrameCallback(showProgress);
}

export function playSummary(name, played) {
  if (!played.length) return flash("The summary is empty.");
  isPaused = false;
  const unit = unitAt(played[0][0] + LEAD);
  update(cursor, { show: { name, intervals: played }, unit, anchor: unit });
}

export function togglePause() {
  isPaused = !isPaused;
  if (isPaused) video.pause();
  else video.play().catch(() => {});
  flash(isPaused ? "Paused" : "Playing");
}

export function changeSpeed(step) {
  const speed = SPEEDS[SPEEDS.indexOf(video.playbackRate) + step] ?? video.playbackRate;
  video.playbackRate = video.defaultPlaybackRate = speed;
  flash(`Speed ${speed}×`);
}

export function toggleSound() {
  video.muted = !video.muted;
  flash(video.muted ? "Sound off" : "Sound on");
}

watch(
  () => [cursor.show ?? cursor.unit],
  () => {
    intervals = cursor.show?.intervals ?? [[starts[cursor.unit], ends[cursor.unit]]];
    enter(0);
  },
);

watch(
  () => [source.note ?? (cursor.show && `Playing ${cursor.show.name}`)],
  (note) => {
    Object.assign($("#screen-note"), { textContent: note, hidden: !note });
  },
);

// One still at a time is asked for, so that a held key cannot pile up requests.
const still = $("#still");
function showStill() {
  still.hidden = !source.note;
  const address = stillUrl(cursor.unit, "large");
  if (source.note && still.complete && still.getAttribute("src") !== address) still.src = address;
}
still.onload = still.onerror = showStill;
watch(() => [!source.note, cursor.unit], showStill);

video.requestVideoFrameCallback(showProgress);
video.addEventListener("loadedmetadata", () => enter(at));
video.addEventListener("timeupdate", follow); // a hidden tab gets no animation frames
// What is typed belongs to one unit, so the current unit must stand still.
addEventListener(
  "focusin",
  ({ target }) => target.matches("input, textarea") && update(cursor, { show: null }),
);

video.addEventListener("click", togglePause);
(function everyFrame() {
  follow();
  requestAnimationFrame(everyFrame);
})();
