// Mega-events. Each unit of one holds the same { first, name, rating }.
import { about, everyUnit } from "./about.js";
import { unit } from "./cells.js";
import { cursor, first, last, moveTo, selection } from "./cursor.js";
import { counted } from "./dom.js";
import { change } from "./history.js";
import { ask } from "./prompt.js";
import { altered } from "./tagging.js";
import { fold, tidy } from "./vocabulary.js";

export const eventName = (event) => event.name || "Unnamed event";
const members = (event) => everyUnit.filter((index) => unit(index).event?.first === event.first);
const eventsOf = (units) => [
  ...new Map(
    units
      .map((i) => unit(i).event)
      .filter(Boolean)
      .map((e) => [e.first, e]),
  ).values(),
];

const joined = (units, { name, rating }) =>
  altered(units, () => ({ event: { first: units[0], name, rating } }));

/** What is left of the events that lose these units. */
function remainders(units) {
  const taken = new Set(units);
  return eventsOf(units).flatMap((e) =>
    joined(
      members(e).filter((i) => !taken.has(i)),
      e,
    ),
  );
}

export const leaveEvents = (units = selection()) =>
  change("remove from event", [...remainders(units), ...altered(units, () => ({ event: null }))]);

/** A range joins any event of that name that it overlaps. A lone unit's event is renamed. */
function nameEvent(name) {
  const isNamesake = (event) => fold(event.name) === fold(name),
    touched = eventsOf(selection());
  const absorbed = first() === last() ? touched : touched.filter(isNamesake);
  const units = [...new Set([...selection(), ...absorbed.flatMap(members)])].sort((a, b) => a - b);
  const listed = new Map(Object.entries(about.eventRatings)).get(fold(name));
  const rating = [...absorbed, ...eventsOf(everyUnit)].find(isNamesake)?.rating ?? listed;
  const event = { name, rating: rating ?? absorbed[0]?.rating ?? null };
  change(`event ${name}`, [...remainders(units), ...joined(units, event)]);
  moveTo(cursor.unit);
}

export function askForEvent() {
  const [current] = eventsOf(selection());
  const names = [...Object.keys(about.eventRatings), ...eventsOf(everyUnit).map((e) => e.name)];
  const known = new Map(names.filter(Boolean).map((name) => [fold(name), name]));
  const naming = (name) => ({ text: name, run: () => nameEvent(name) });
  const isRenaming = current && first() === last();
  ask({
    title: isRenaming ? "Rename the event" : `Event of ${counted(selection().length, "unit")}`,
    hint: "An event is a few units that only make sense together. Select them with Shift+→.",
    text: current?.name,
    options: (text) =>
      [
        text && naming(tidy(text)),
        ...[...known]
          .filter(([key]) => key !== fold(text) && key.includes(fold(text)))
          .map(([, name]) => naming(name)),
        current && { text: "Remove the event", run: () => leaveEvents(members(current)) },
      ].filter(Boolean),
  });
}
