// A checkbox or a switch, with its label.

import { h } from "./dom.js";

export function tick(key, label, checked, onChange, { disabled = false, role = "checkbox" } = {}) {
  const onchange = (event) => onChange(event.target.checked);
  return h(
    "label.tick",
    {},
    h("input", { type: "checkbox", role, "data-key": key, checked, disabled, onchange }),
    h("span.grow", {}, label),
  );
}
