/* Tracks of intervals along a time axis, on a canvas. No dependencies; defines `Timeline`.
 *
 *   const view = new Timeline(element, { duration, timed, labelWidth, onPick, describe });
 *   view.setTracks([track, ...]);        redraws once per frame, however often it is called
 *   view.setMarks([[start, end], ...]);  shades these intervals across all tracks
 *   view.setCursor(time or null);        a playhead; as cheap as setMarks, so call it freely
 *   view.zoomTo(start, end); view.zoomBy(factor); view.reveal(time); view.from; view.to
 *   view.locate(time, trackIndex);       the point {x, y} on the page
 *
 * A track is { label, height, gap, color, starts, ends }, with the intervals in order and not
 * overlapping. Optional: `values` and `max` (bars instead of blocks), `colors` and `texts` (one
 * for each interval), `heading` (a bold label, which may stand over thin tracks below), `active`
 * (tinted), `plain` (no background). Colours are CSS colours, or names of CSS variables.
 *
 * `onPick(hit, event)` gets a click, and `describe(hit)` returns a tooltip's text. A hit is
 * { time, track, index }, where index is that of the interval under the pointer, or -1.
 * Drag to pan; Ctrl + wheel or pinch to zoom; with the focus on it, press + - 0 or Shift + arrow.
 * It follows the CSS variables --ink, --muted, --line, --lane, --paper and --accent.
 */
"use strict";

class Timeline {
  static AXIS = 22;
  static STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
  static THEME = {
    "--ink": "#1c2330", "--muted": "#667085", "--line": "#e1e5ec",
    "--lane": "#f4f6f9", "--paper": "#ffffff", "--accent": "#e4572e",
  };

  /** `1:05` or `1:02:05`. Rounding comes first, so that no field shows 60. */
  static clock(seconds, decimals = 0) {
    const scale = 10 ** decimals, ticks = Math.round(seconds * scale);
    const minutes = Math.floor(ticks / (60 * scale));
    const rest = ((ticks % (60 * scale)) / scale).toFixed(decimals);
    const pad = (text) => (text < 10 ? "0" : "") + text;
    const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`;
    return `${lead}:${pad(rest)}`;
  }

  /** The index of the first interval that ends after `time`. */
  static firstAfter(ends, time) {
    let low = 0, high = ends.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] > time) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  constructor(element, { duration, timed = true, labelWidth = 132, onPick, describe }) {
    Object.assign(this, { element, duration, timed, labelWidth, onPick, describe });
    Object.assign(this, { from: 0, to: duration, tracks: [], tops: [], marks: [], cursor: null });
    const add = (tag, style) => {
      const child = element.appendChild(document.createElement(tag));
      child.style.cssText = style;
      return child;
    };
    Object.assign(element.style, { position: "relative", touchAction: "pan-y", userSelect: "none" });
    element.tabIndex = 0;
    this.canvas = add("canvas", "display:block;width:100%");
    this.overlay = add("canvas", "position:absolute;inset:0;width:100%;height:100%");
    this.tooltip = add("div", `position:absolute;z-index:2;max-width:320px;width:max-content;
      padding:6px 9px;border-radius:6px;font-size:12px;white-space:pre-line;overflow-wrap:anywhere;
      pointer-events:none;background:var(--ink,#1c2330);color:var(--paper,#fff)`);
    this.tooltip.setAttribute("role", "tooltip");
    this.tooltip.hidden = true;
    this.#listen();
  }

  setTracks(tracks) {
    let top = Timeline.AXIS;
    this.tracks = tracks;
    this.tops = tracks.map((track) => (top += (track.gap ?? 2) + track.height) - track.height);
    this.canvas.style.height = `${top + 2}px`;
    this.#schedule(true);
  }

  setMarks(intervals) {
    this.marks = intervals;
    this.#schedule(false);
  }

  setCursor(time) {
    this.cursor = time;
    this.#schedule(false);
  }

  zoomTo(start, end) {
    const span = Math.min(Math.max(end - start, this.timed ? 1 : 4), this.duration);
    this.from = Math.min(Math.max((start + end - span) / 2, 0), this.duration - span);
    this.to = this.from + span;
    this.#schedule(true);
  }

  zoomBy(factor, around = (this.from + this.to) / 2) {
    this.zoomTo(around - (around - this.from) / factor, around + (this.to - around) / factor);
  }

  reveal(time) {
    const span = this.to - this.from;
    if (time < this.from || time > this.to) this.zoomTo(time - span / 4, time + (3 * span) / 4);
  }

  locate(time, trackIndex) {
    const box = this.canvas.getBoundingClientRect();
    const y = this.tops[trackIndex] + this.tracks[trackIndex].height / 2;
    return { x: box.left + this.#scale(box.width)(time), y: box.top + y };
  }

  format(time, decimals = 0) {
    return this.timed ? Timeline.clock(time, decimals) : String(Math.floor(time));
  }

  #stale = false;
  #frame = 0;

  #schedule(tracksToo) {
    this.#stale ||= tracksToo;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#stale) this.#drawTracks();
      this.#stale = false;
      this.#drawOverlay();
    });
  }

  #scale(width) {
    const perTime = (width - this.labelWidth) / (this.to - this.from);
    return (time) => this.labelWidth + (time - this.from) * perTime;
  }

  #hit(event) {
    const box = this.canvas.getBoundingClientRect();
    const x = event.clientX - box.left, y = event.clientY - box.top;
    const share = Math.max(x - this.labelWidth, 0) / (box.width - this.labelWidth);
    const time = this.from + share * (this.to - this.from);
    const track = this.tracks.find((t, i) => y >= this.tops[i] && y < this.tops[i] + t.height);
    const next = track && x >= this.labelWidth ? Timeline.firstAfter(track.ends, time) : -1;
    return { time, track, index: track?.starts[next] <= time ? next : -1, x, y };
  }

  #listen() {
    const element = this.element;
    let drag = null;
    const panBy = (pixels, from = this.from, to = this.to) => {
      const shift = (pixels * (to - from)) / (element.clientWidth - this.labelWidth);
      this.zoomTo(from + shift, to + shift);
    };
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      drag = { x: event.clientX, from: this.from, to: this.to, moved: false };
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > 4)) {
        panBy(drag.x - event.clientX, drag.from, drag.to);
      }
      this.#showTooltip(drag?.moved ? null : this.#hit(event));
    });
    element.addEventListener("pointerup", (event) => {
      if (drag && !drag.moved) this.onPick?.(this.#hit(event), event);
      drag = null;
    });
    element.addEventListener("pointercancel", () => (drag = null));
    element.addEventListener("pointerleave", () => this.#showTooltip(null));
    element.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) {
        const turn = Math.min(Math.max(-event.deltaY / 100, -0.5), 0.5);
        this.zoomBy(Math.exp(turn), this.#hit(event).time);
      } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) panBy(event.deltaX);
      else return; // the page scrolls as usual
      event.preventDefault();
    }, { passive: false });
    element.addEventListener("keydown", (event) => {
      const pan = event.shiftKey && { ArrowLeft: -120, ArrowRight: 120 }[event.key];
      const zoom = { "+": 2, "=": 2, "-": 0.5, 0: 1e-9 }[event.key];
      if (event.ctrlKey || event.metaKey || !(pan || zoom)) return;
      if (pan) panBy(pan);
      else this.zoomBy(zoom);
      event.preventDefault();
      event.stopPropagation();
    });
    new ResizeObserver(() => this.#schedule(true)).observe(element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#schedule(true));
  }

  #showTooltip(hit) {
    const text = hit?.track && this.describe?.(hit);
    this.tooltip.hidden = !text;
    if (!text) return;
    this.tooltip.textContent = text;
    const width = this.tooltip.offsetWidth;
    const left = hit.x + 14 + width > this.element.clientWidth ? hit.x - 14 - width : hit.x + 14;
    Object.assign(this.tooltip.style, { left: `${Math.max(left, 0)}px`, top: `${hit.y + 14}px` });
  }

  /** A cleared context that counts in CSS pixels, and what is needed to draw on it. */
  #begin(canvas) {
    const width = this.canvas.clientWidth, height = this.canvas.clientHeight;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = canvas.getContext("2d"), style = getComputedStyle(this.element), known = new Map();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.textBaseline = "middle";
    const color = (name) => {
      if (!known.has(name)) {
        known.set(name, style.getPropertyValue(name).trim() || Timeline.THEME[name] || name);
      }
      return known.get(name);
    };
    const font = (weight) => (context.font = `${weight} 11px ${style.fontFamily}`);
    return { context, width, height, color, font, x: this.#scale(width) };
  }

  #drawTracks() {
    const pen = this.#begin(this.canvas), { context, width, height, color, font } = pen;
    this.tracks.forEach((track, i) => {
      context.fillStyle = color(track.active ? "--accent" : "--lane");
      context.globalAlpha = track.active ? 0.16 : 1;
      if (track.active || !track.plain) {
        context.fillRect(this.labelWidth, this.tops[i], width, track.height);
      }
      context.globalAlpha = 1;
      if (!track.label) return;
      font(track.heading ? 600 : 400);
      context.fillStyle = color(track.heading ? "--ink" : "--muted");
      const label = Timeline.#fit(context, track.label, this.labelWidth - 10);
      context.fillText(label, 0, this.tops[i] + Math.max(track.height, 11) / 2 + 0.5);
    });
    context.beginPath();
    context.rect(this.labelWidth, 0, width, height);
    context.clip();
    font(400);
    this.#drawAxis(pen);
    this.tracks.forEach((track, i) => this.#drawIntervals(pen, track, this.tops[i]));
  }

  static #fit(context, text, room) {
    let kept = text.slice(0, 120);
    const shown = () => (kept.length < text.length ? `${kept}…` : kept);
    for (let over; kept && (over = context.measureText(shown()).width / room) > 1; ) {
      kept = kept.slice(0, Math.min(kept.length - 1, Math.ceil(kept.length / over)));
    }
    return kept && shown();
  }

  #drawAxis({ context, width, height, color, x }) {
    const least = ((this.to - this.from) * 80) / Math.max(width - this.labelWidth, 80);
    const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const steps = [...(this.timed ? Timeline.STEPS : []), ...[1, 2, 5, 10].map((m) => m * power)];
    const step = steps.find((candidate) => candidate >= least);
    for (let time = Math.ceil(this.from / step) * step; time <= this.to; time += step) {
      const left = Math.round(x(time)), label = this.format(time);
      context.fillStyle = color("--line");
      context.fillRect(left, 4, 1, height);
      context.fillStyle = color("--muted");
      if (left + 5 + context.measureText(label).width < width) context.fillText(label, left + 5, 11);
    }
  }

  #drawIntervals({ context, width, color, x }, track, top) {
    const { starts, ends, values, colors, texts } = track;
    let fill = null;
    for (let i = Timeline.firstAfter(ends, this.from); starts[i] < this.to; i++) {
      const first = i, left = Math.max(x(starts[i]), this.labelWidth - 1);
      // Intervals that begin within one pixel are drawn as one, as high as the highest of them.
      let highest = i;
      for (; x(starts[i + 1]) < left + 1; i++) {
        if (values && values[i + 1] > values[highest]) highest = i + 1;
      }
      const span = Math.min(x(ends[i]), width + 1) - left;
      const tall = values ? (track.height * values[highest]) / (track.max || 1) : track.height;
      const wanted = colors?.[highest] ?? track.color ?? "--accent";
      if (wanted !== fill) context.fillStyle = color((fill = wanted));
      // Wide neighbours get a hairline between them; narrow ones snap to pixels and leave no seams.
      const from = Math.round(left), to = Math.round(left + span) - (span > 5 ? 1 : 0);
      context.fillRect(from, top + track.height - tall, Math.max(to - from, 1), tall);
      if (texts?.[first] && span > 30) {
        context.fillStyle = color((fill = "--paper"));
        const text = Timeline.#fit(context, texts[first], span - 8);
        context.fillText(text, left + 4, top + track.height / 2 + 0.5);
      }
    }
  }

  #drawOverlay() {
    const { context, height, color, x } = this.#begin(this.overlay);
    context.fillStyle = color("--accent");
    for (const [start, end] of this.marks) {
      if (end <= this.from || start >= this.to) continue;
      const left = x(Math.max(start, this.from));
      const span = Math.max(x(Math.min(end, this.to)) - left, 1);
      context.globalAlpha = 0.12;
      context.fillRect(left, Timeline.AXIS, span, height);
      context.globalAlpha = 1;
      context.fillRect(left, Timeline.AXIS - 3, span, 3);
    }
    if (this.cursor !== null && this.cursor >= this.from && this.cursor <= this.to) {
      context.fillStyle = color("--ink");
      context.fillRect(x(this.cursor) - 1, 2, 2, height);
    }
  }
}
