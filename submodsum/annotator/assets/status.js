// The header: the mode, how much is annotated, and whether it is saved.
import { about, count, everyUnit } from "./about.js";
import { isAnnotated, versions } from "./cells.js";
import { cursor } from "./cursor.js";
import { $, counted, watch } from "./dom.js";
import { outbox } from "./outbox.js";
import { server } from "./sync.js";

$("#name").textContent = about.name;
$("#status").title = about.file;

watch(
  () => [cursor.mode],
  (mode) => {
    document.body.dataset.mode = mode;
    for (const tab of $("#modes").children) tab.ariaPressed = tab.dataset.command === mode;
    for (const panel of document.querySelectorAll("aside [data-mode]"))
      panel.hidden = panel.dataset.mode !== mode;
  },
);

watch(
  () => [versions.unit],
  () => {
    const done = everyUnit.filter(isAnnotated).length;
    $("#done progress").value = done / count;
    $("#done span").textContent = `${done} of ${count} annotated`;
  },
);

watch(
  () => [outbox.size, server.trouble, outbox.isStored],
  (unsaved, trouble, isStored) => {
    const failed = unsaved ? "Not saved" : "Offline",
      working = unsaved ? "Saving…" : "Saved";
    $("#status").textContent = trouble ? failed : working;
    $("#status").className = trouble ? "failed" : unsaved ? "saving" : "saved";
    document.title = `${trouble ? `${failed}: ` : ""}${about.name}`;
    const where = isStored ? "this browser" : "this tab only, so leave it open";
    const kept = unsaved
      ? `Kept in ${where}: ${counted(unsaved, "unsaved change")}, to be saved as soon as possible.`
      : "Everything so far is saved, and you can go on working.";
    Object.assign($("#trouble"), {
      hidden: !trouble,
      textContent: trouble && `${trouble} ${kept}`,
    });
  },
);
