// Builds elements. Strings become text nodes, so nothing a person types is ever parsed as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** @param {Dom.Child[]} children */
const present = (children) =>
  /** @type {unknown[]} */ (children)
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} node
 * @param {string[]} classes
 * @param {Record<string, unknown> | null} attributes
 * @param {Dom.Child[]} children
 */
function build(node, classes, attributes, children) {
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on"))
      node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    // The Content-Security-Policy refuses style attributes, but allows the CSSOM.
    else if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") || typeof value !== "boolean")
      node.setAttribute(name, String(value));
    else node.toggleAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

/**
 * el("button.btn.btn-gold", { onclick, disabled: true, "--size": "2px" }, "Play")
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Dom.Attributes<Dom.Named<Selector>> | null} [attributes]
 * @param {...Dom.Child} children
 */
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = /** @type {Dom.Named<Selector>} */ (document.createElement(tag || "div"));
  return build(node, classes, attributes, children);
}

/**
 * @param {string} selector
 * @param {Record<string, unknown> | null} [attributes]
 * @param {...Dom.Child} children
 */
export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG_NAMESPACE, tag), classes, attributes, children);
}

/**
 * Replaces a node's children, skipping null, false and empty ones.
 * @template {Element} E
 * @param {E} node
 * @param {...Dom.Child} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

/**
 * @param {number} count
 * @param {string} word
 */
export const plural = (count, word, many = `${word}s`) => `${count} ${count === 1 ? word : many}`;

/**
 * Those that are there, as one text.
 * @param {...(string | false | null)} parts
 */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** @param {string[]} words */
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

/**
 * Letters as a reader counts them: a flag, or a consonant with its vowel sign, is one.
 * @param {string} text
 */
export const letters = (text) =>
  [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
