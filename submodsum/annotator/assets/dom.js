// Building and redrawing the page. Strings only ever become text nodes, never markup.

export const $ = (selector) => document.querySelector(selector);

/** `make("span.quiet", {title}, "text", child)` */
export function make(description, properties = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

const views = [];
let scheduled = false;

/** Call `draw` now, and again after `redraw` whenever one of its `inputs()` has changed. */
export function watch(inputs, draw) {
  let seen = null;
  const view = () => {
    const now = inputs();
    if (seen?.every((value, i) => value === now[i])) return;
    seen = now;
    draw(...now);
  };
  views.push(view);
  view();
}

export function redraw() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const view of views) view();
  });
}

/** Change some shared state, and show it. */
export function update(state, values) {
  Object.assign(state, values);
  redraw();
}

/** A remark that fades. */
export function flash(text) {
  $("#flash").textContent = text;
  $("#flash").animate({ opacity: [1, 1, 0], offset: [0, 0.85, 1] }, 1500 + 30 * text.length);
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
