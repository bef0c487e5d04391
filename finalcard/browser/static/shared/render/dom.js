// Builds elements. Strings become text nodes, so nothing a person types is ever parsed as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(node, classes, attributes, children) {
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    // The Content-Security-Policy refuses style attributes, but allows the CSSOM.
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("aria-") || typeof value !== "boolean") node.setAttribute(name, value);
    else node.toggleAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

/** el("button.btn.btn-gold", { onclick, disabled: true, "--size": "2px" }, "Play") */
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG_NAMESPACE, tag), classes, attributes, children);
}

/** Replaces a node's children, skipping null, false and empty ones. */
export function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

export const plural = (count, word, many = `${word}s`) => `${count} ${count === 1 ? word : many}`;

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
