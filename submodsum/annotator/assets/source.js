// Finds something that this browser plays: the video itself, or else a converted copy of it.
import { about } from "./about.js";
import { post, url } from "./api.js";
import { $, update, watch } from "./dom.js";
import { server } from "./sync.js";

// Browsers disagree on the times of a video that does not begin at 0, so that one gets a copy too.
const LATEST_START = 0.1,
  POLL_MS = 500;
export const video = $("video");

/** `offset` is when the first frame shows, in the player's time. `note` says why nothing plays. */
export const source = { offset: about.offset, note: null };
let address = url("/video"),
  isCopy = false;

async function useCopy() {
  if (isCopy) return;
  isCopy = true;
  const path = video.canPlayType('video/mp4; codecs="avc1.64001f"') ? "/copy.mp4" : "/copy.webm";
  address = null;
  for (;;) {
    const { ready, share = 0, failure } = await post(path).catch(() => ({}));
    if (ready) break;
    if (failure) return update(source, { note: `Only stills can be shown. ${failure}` });
    const percent = Math.floor(100 * share);
    update(source, {
      note: `Converting the video for this browser: ${percent}%. You can work meanwhile.`,
    });
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
  update(source, { offset: 0, note: null });
  video.src = address = url(path);
}

video.addEventListener("error", async () => {
  const isServed = await fetch(url("/video"), { method: "HEAD" }).then(
    ({ ok }) => ok,
    () => false,
  );
  if (isServed && video.error && video.error.code !== MediaError.MEDIA_ERR_NETWORK) useCopy();
});

video.addEventListener("loadedmetadata", () => {
  const canSeek = Number.isFinite(video.duration) && video.seekable.length && video.seekable.end(0);
  if (!video.videoWidth || !canSeek) useCopy();
});

if (Math.abs(about.offset) > LATEST_START) useCopy();

// Loads it at the start, and again once a server is back.
watch(
  () => [!server.trouble],
  (isThere) => isThere && address && (video.src = address),
);
