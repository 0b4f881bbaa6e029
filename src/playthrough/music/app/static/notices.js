// Messages, and work in progress.

import { h } from "../player/dom.js";
import { iconButton } from "../player/icons.js";
import { sentence } from "../player/words.js";
import { Refusal } from "./server.js";

// In milliseconds.
const NOTICED_AFTER = 350;
const READ_AFTER = 7000;

const tray = document.body.appendChild(h(".notices", { popover: "manual" }));

/** Open it anew, so that it lies over any dialog. */
function post(notice) {
  tray.append(notice);
  tray.hidePopover();
  tray.showPopover();
}

function message(classes, role, heading, text) {
  const notice = h(classes, { role }, h("p.grow", {}, heading && h("strong", {}, heading), text));
  notice.append(iconButton("close", "Dismiss", () => notice.remove()));
  post(notice);
  return notice;
}

export function tell(text, { stays = false } = {}) {
  const notice = message(".notice", "status", "", text);
  if (!stays) setTimeout(() => notice.remove(), READ_AFTER);
}

export function clearComplaints() {
  for (const notice of tray.querySelectorAll(".complaint")) notice.remove();
}

/** Say why something failed. Work that was cancelled needs no word. */
export function complain(heading, error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Refusal)) reportError(error);
  clearComplaints();
  message(".notice.complaint", "alert", heading, sentence(error.message));
}

/** Run `work({ signal, onProgress })`. If it takes a while, show it, with a button that aborts the controller. */
export async function withProgress(label, work, controller = new AbortController()) {
  const bar = h("progress", { "aria-label": label });
  const cancel = h("button.chip", { onclick: () => controller.abort() }, "Cancel");
  const notice = h(".notice.working", { role: "status" }, h(".grow", {}, h("p", {}, label), bar), cancel);
  const timer = setTimeout(() => post(notice), NOTICED_AFTER);
  const onProgress = (share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value"));
  try {
    return await work({ signal: controller.signal, onProgress });
  } finally {
    clearTimeout(timer);
    notice.remove();
  }
}
