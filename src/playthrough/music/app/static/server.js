// Talking to the app's server. Every address is relative, and so carries the link's secret.

const STOPPED = "the app has been stopped; start it again, and open its new link";

/** What the server refuses, with a message for the user. */
export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export async function ask(address, options) {
  const response = await fetch(address, options).catch(throwLost);
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}

export const { file: firstFile, limits } = await (await ask("start")).json();

/** Hand a file to the server, and give its key. `kind` is "score" or "recording". */
export function upload(file, kind, { signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    if (file.size > limits[kind]) {
      throw new Refusal(`the file is larger than the limit of ${(limits[kind] / 1e6).toLocaleString("en")} MB`);
    }
    const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
    request.open("POST", `files?kind=${kind}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onload = () =>
      request.status === 200
        ? resolve(JSON.parse(request.responseText).key)
        : reject(new Refusal(request.responseText, request.status));
    request.onerror = () => reject(new Refusal(`the file could not be read, or ${STOPPED}`));
    request.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Run a job on a file, and give its result. `onNews` hears what it tells on the way. To abort is to stop the work. */
export async function job(name, file, fields, { signal, onNews } = {}) {
  const body = JSON.stringify({ file: file.key, name: file.name, choices: {}, ...fields });
  const response = await ask(`jobs/${name}`, { method: "POST", body, signal });
  let last = {};
  for await (const line of linesOf(response)) {
    last = JSON.parse(line);
    onNews?.(last);
  }
  if ("result" in last) return last.result;
  throw new Refusal(last.error ?? STOPPED);
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { done, value } = await reader.read().catch(throwLost);
    if (done) return;
    const lines = value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop();
    yield* lines.filter((line) => line.endsWith("}"));
  }
}

function throwLost(error) {
  throw error.name === "AbortError" ? error : new Refusal(STOPPED);
}
