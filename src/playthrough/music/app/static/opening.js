// The ways in: the file chooser, the examples, and a drop.

import { h } from "../player/dom.js";
import { RECORDING_SUFFIXES, follow } from "./listening.js";
import { complain } from "./notices.js";
import { Refusal, ask } from "./server.js";

export function listenForFiles(session) {
  const input = document.getElementById("score-input");
  document.getElementById("choose").onclick = () => input.click();
  input.onchange = () => {
    take(session, [...input.files]);
    input.value = "";
  };

  for (const button of document.querySelectorAll("[data-example]")) {
    const name = button.dataset.example;
    button.onclick = () =>
      ask(`examples/${name}`)
        .then(async (response) => session.open(new File([await response.blob()], name)))
        .catch((error) => complain(`${name} could not be opened`, error));
  }

  const veil = document.body.appendChild(
    h(".veil", { hidden: true }, h("p", {}, "Drop a score, or a recording of it")),
  );
  addEventListener("dragover", (event) => {
    event.preventDefault();
    veil.hidden = !event.dataTransfer.types.includes("Files");
  });
  veil.ondragleave = () => (veil.hidden = true);
  addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    take(session, [...event.dataTransfer.files]);
  });
}

/** A score and a recording of it may come together. */
async function take(session, files) {
  const recording = files.find(isRecording);
  const score = files.find((file) => !isRecording(file));
  if (score) await session.open(score);
  if (recording && session.file) follow(session, recording);
  else if (recording && !score)
    complain(`${recording.name} is a recording`, new Refusal("open its score first, and then drop it again"));
}

function isRecording({ name, type }) {
  return /^(audio|video)\//.test(type) || RECORDING_SUFFIXES.some((suffix) => name.toLowerCase().endsWith(suffix));
}
