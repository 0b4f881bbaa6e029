// Making elements. Text is only ever added as text, so nothing in a score can become markup.

/** An element such as `h("button.primary", { onclick }, "Play")`. Children that are false or null are left out. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "style") setStyle(element, value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...present(children));
  return element;
}

/** Replace an element's children. If one had the focus, the new one with the same `data-key` gets it. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

export function setStyle(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
}

/** The style of something that covers a part of its parent's width, given in hundredths. */
export function across(left, right) {
  return { left: `${left}%`, width: `${right - left}%` };
}

export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}
