// Talking to the server.

export class Refusal extends Error {
  /** A status of 0 means that the server did not answer. */
  constructor(message, status, reply = {}) {
    super(message);
    this.status = status;
    this.reply = reply;
  }
}

export const ON_HOST = ["127.0.0.1", "localhost"].includes(location.hostname);
const SILENT = ON_HOST
  ? "Story Narrator is not answering. Start “narrator serve” again to carry on."
  : "The host's computer is not answering. Check the wifi, and try again.";

/** `patience` is how many milliseconds to wait for an answer. Without it there is no limit. */
async function request(method, path, body, patience) {
  const giveUp = new AbortController();
  if (patience) setTimeout(() => giveUp.abort(), patience);
  const json = body !== undefined && !(body instanceof FormData);
  let response, reply;
  try {
    response = await fetch(`/api${path}`, {
      method,
      signal: giveUp.signal,
      headers: json ? { "Content-Type": "application/json" } : {},
      body: json ? JSON.stringify(body) : body,
    });
    reply = await response.json();
  } catch {
    throw new Refusal(SILENT, 0);
  }
  if (!response.ok) throw new Refusal(reply.error, response.status, reply);
  return reply;
}

export const get = (path, patience) => request("GET", path, undefined, patience);
export const post = (path, body = {}, patience) => request("POST", path, body, patience);
export const remove = (path) => request("DELETE", path);

export function upload(path, files, limit, fields = {}) {
  // The server would hang up on a larger one, and the browser would not say why.
  if (files.reduce((sum, file) => sum + file.size, 0) > limit) {
    return Promise.reject(new Refusal(`That is too large to send. The limit is ${Math.floor(limit / 1e6)} MB.`, 413));
  }
  const form = new FormData();
  for (const file of files) form.append("files", file, file.name);
  for (const [name, value] of Object.entries(fields)) if (value) form.append(name, value);
  return request("POST", path, form);
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
