// Requests to the server. Each carries the key from the page's address.

const key = new URLSearchParams(location.search).get("key") ?? "";

export const url = (path, query = {}) => `${path}?${new URLSearchParams({ ...query, key })}`;

/** The server answered, and said no. Any other error means that it did not answer. */
export class Refusal extends Error {}

async function answer(request) {
  const response = await request,
    body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

// Half of a surrogate pair is not valid JSON to the server.
const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;

export const get = (path, query) => answer(fetch(url(path, query)));

export const post = (path, body = {}, signal) =>
  answer(
    fetch(url(path), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body, wellFormed),
      signal,
    }),
  );
