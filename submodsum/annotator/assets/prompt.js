// One line to type in, with a list of what Enter would do.
import { $, make } from "./dom.js";

const dialog = $("#prompt"),
  input = dialog.querySelector("input"),
  list = $("#options");
const SHOWN = 9;
let suggest, options, chosen;

function choose(index) {
  chosen = (index + options.length) % options.length;
  [...list.children].forEach((row, i) => (row.ariaSelected = i === chosen));
  input.setAttribute("aria-activedescendant", `option-${chosen}`);
}

function accept(option) {
  if (!option?.run) return;
  dialog.close();
  input.blur(); // else the keys that follow at once would still go to it
  option.run();
}

function refresh() {
  const all = suggest(input.value.trim());
  options = all.length > SHOWN ? [...all.slice(0, SHOWN - 1), all.at(-1)] : all;
  list.replaceChildren(
    ...options.map((option, i) =>
      make(
        option.run ? "div" : "div.quiet",
        { id: `option-${i}`, role: "option", onclick: () => accept(option) },
        make("span", {}, option.text),
        make("span.quiet", {}, option.note),
      ),
    ),
  );
  choose(0);
}

/** `options(text)` gives a list of { text, note, run }. One without `run` only explains. */
export function ask({ title, hint = "", text = "", selected = true, options }) {
  dialog.querySelector("span").textContent = title;
  dialog.querySelector("p").textContent = hint;
  suggest = options;
  input.value = text;
  refresh();
  dialog.showModal();
  input.setSelectionRange(selected ? 0 : text.length, text.length);
}

input.oninput = refresh;
input.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || event.key === "Enter")) return;
  if (step) choose(chosen + step);
  else accept(options.at(event.shiftKey ? -1 : chosen));
  event.preventDefault();
  event.stopPropagation();
};
