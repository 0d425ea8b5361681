// Everything on the page is built with these, so that a user's text can only ever be text.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
function append(parent, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child);
    else if (child || child === 0) parent.append(child instanceof Node ? child : String(child));
  }
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  append(element, children);
  return element;
}

/**
 * An HTML element. `attributes` may be just its classes, and a function in them is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const all = typeof attributes === 'string' ? { class: attributes || undefined } : attributes;
  return fill(document.createElement(tag), all, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function replace(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
export function section(id, title, ...children) {
  return h('section', { id, 'aria-labelledby': `${id}-title` }, h('h2', { id: `${id}-title` }, title), children);
}

/**
 * The first column names the rows, and the others hold numbers.
 * @param {Child[]} head
 * @param {Child[][]} rows
 */
export function table(head, rows) {
  return h(
    'table',
    '',
    head.length > 0 && h('thead', '', h('tr', '', head.map((cell) => h('th', { scope: 'col' }, cell)))),
    h('tbody', '', rows.map(([name, ...cells]) => h('tr', '', h('th', { scope: 'row' }, name), cells.map((cell) => h('td', '', cell))))),
  );
}

let groups = 0;

/**
 * Radio buttons side by side, so that the arrow keys move among them.
 * @param {string} label
 * @param {Child[]} options
 * @param {number} chosen
 * @param {(index: number) => void} onChoose
 */
export function choice(label, options, chosen, onChoose, kind = 'segments') {
  const name = `choice-${groups++}`;
  return h(
    'div',
    { class: kind, role: 'radiogroup', 'aria-label': label },
    options.map((option, i) =>
      h('label', '', h('input', { type: 'radio', name, checked: i === chosen, onchange: () => onChoose(i) }), h('span', '', option)),
    ),
  );
}

/**
 * Moves the mark of a `choice` without calling its listener.
 * @param {Element} group
 * @param {number} index
 */
export function mark(group, index) {
  group.querySelectorAll('input').forEach((input, i) => (input.checked = i === index));
}
