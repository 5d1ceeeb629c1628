// Sends the outbox to the server, one request at a time, and takes in what changed elsewhere.
import { about } from "./about.js";
import { post, Refusal } from "./api.js";
import { write } from "./cells.js";
import { askWhichToKeep } from "./conflict.js";
import { update } from "./dom.js";
import { confirm, dispatch, isWaiting, lookForOrphans, outbox, settle } from "./outbox.js";

const POLL_MS = 1000,
  PATIENCE_MS = 15_000;
const GONE = "The server is gone. Start it again with the same command.";

/** `trouble` says why nothing can be saved right now, if that is so. */
export const server = { revision: "", findings: null, trouble: null };

async function exchange() {
  const edits = dispatch(),
    sent = { identity: about.identity, revision: server.revision, edits };
  const answer = await post("/api/sync", sent, AbortSignal.timeout(PATIENCE_MS));
  const { revision, conflicts, cells, findings } = answer;
  if (!conflicts.length) confirm(edits);
  for (const key in cells) if (!isWaiting(key)) write(key, cells[key]);
  update(server, { revision, findings: findings ?? server.findings, trouble: null });
  if (conflicts.length) {
    const keepOurs = await askWhichToKeep(conflicts, cells);
    for (const key of conflicts) settle(key, cells[key], keepOurs);
  }
}

async function keepInStep() {
  for (;;) {
    if (server.trouble || !outbox.size) {
      await new Promise((wake) => {
        setTimeout(wake, POLL_MS);
        outbox.onchange = () => server.trouble || wake();
        onfocus = wake;
      });
    }
    await exchange().catch((error) => {
      update(server, { trouble: error instanceof Refusal ? error.message : GONE });
    });
  }
}

await exchange();
keepInStep();
lookForOrphans();
