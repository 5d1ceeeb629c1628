// Runs commands from keys and buttons, and shows which keys there are.
import { commandsOf, GROUPS } from "./commands.js";
import { categoryAt, tickByLetter } from "./concept-panel.js";
import { cursor } from "./cursor.js";
import { $, make, update, watch } from "./dom.js";
import { playReference, preview } from "./preview.js";

const NAMES = { ArrowRight: "→", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];

/** Such as `Ctrl+Shift+Z`. Shift and AltGr do not count where they only produce a sign. */
function keyName({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (/^\P{ASCII}$/u.test(key) && code.startsWith("Key")) key = code.at(-1); // as on a Greek layout
  if (/^[^a-z ]$/i.test(key) && !metaKey && (altKey || !ctrlKey)) return key;
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), NAMES[key] ?? (key.length > 1 ? key : key.toUpperCase())].join(
    "+",
  );
}

/** Returns whether the key meant something. */
function press(name, isRepeat) {
  const { mode, category } = cursor,
    [, shift, letter] = name.match(/^(Shift\+)?([A-Z])$/) ?? [];
  const commands = commandsOf(mode).filter(({ run }) => run);
  const command =
    commands.find(({ keys }) => keys.includes(name)) ??
    commands.find((c) => c.extends && c.keys.includes(name.replace("Shift+", "")));
  const number = /^[1-9]$/.test(name) && Number(name);
  if (isRepeat && !command?.repeats) return Boolean(command);
  if (category !== null && letter) tickByLetter(category, shift ? letter : letter.toLowerCase());
  else if (number && mode === "preview" && preview.references[number - 1])
    playReference(number - 1);
  else if (category === null || name !== "Escape") command?.run(name.startsWith("Shift+"));
  update(cursor, { category: number && mode === "annotate" ? categoryAt(number) : null });
  return Boolean(command || number);
}

let chordKey = null; // a letter that ticked must not become a command by being held

addEventListener("keydown", (event) => {
  const name = keyName(event),
    { target } = event;
  const isTyping = target.matches("input, textarea") && target.checkVisibility();
  const pressesButton =
    target.matches("button") && ["Enter", "Space"].includes(name) && target.checkVisibility();
  const copiesText = name === "Ctrl+C" && !getSelection().isCollapsed;
  if ($("dialog[open]") || isTyping || pressesButton || copiesText) return;
  if (MODIFIERS.includes(event.key) || (event.repeat && name === chordKey)) return;
  chordKey = cursor.category === null ? null : name;
  if (press(name, event.repeat)) event.preventDefault();
});

// A click leaves no focus behind, so that Enter and Space keep their meaning.
addEventListener("mousedown", (event) => {
  if (!event.target.closest("button") || event.target.closest("dialog")) return;
  event.preventDefault();
  document.activeElement.blur();
});

for (const dialog of document.querySelectorAll("dialog:not(#conflict)")) dialog.closedBy = "any";

const keyCaps = (keys) => keys.map((key) => make("kbd", {}, key));
const byName = Object.assign({}, ...GROUPS.map((group) => group.commands));

for (const button of document.querySelectorAll("[data-command]")) {
  const { keys, text, run } = byName[button.dataset.command];
  Object.assign(button, { title: text, onclick: () => run() }).append(...keyCaps(keys.slice(0, 1)));
}

watch(
  () => [cursor.mode],
  (mode) => {
    const hint = ({ keys, hint, run }) =>
      make(
        "button",
        { onclick: () => run?.(), tabIndex: -1 },
        ...keyCaps(run ? [keys[0]] : keys),
        hint,
      );
    $("#hints").replaceChildren(
      ...commandsOf(mode)
        .filter((command) => command.hint)
        .map(hint),
    );
  },
);

$("#help .scrolls div").append(
  ...GROUPS.map(({ title, commands }) =>
    make(
      "section",
      {},
      make("h3", {}, title),
      ...Object.values(commands).map(({ keys, text }) =>
        make("p", {}, make("span", {}, text), ...keyCaps(keys)),
      ),
    ),
  ),
);
