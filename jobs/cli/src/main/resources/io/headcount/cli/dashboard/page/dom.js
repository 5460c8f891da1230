// All of the page is built here, from elements and text nodes, so data can never become markup.

export const $ = (id) => document.getElementById(id);

const isShown = (value) => value !== null && value !== undefined && value !== false;

/** Makes an element. A key that starts with "--" is a CSS variable; the rest are attributes. */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes).filter(([, value]) => isShown(value))) {
    if (name.startsWith('--')) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

/** Makes a button that merges `change` into the page's choices. */
export function button(change, attributes, ...children) {
  return h('button', { 'data-change': JSON.stringify(change), ...attributes }, children);
}

/** Makes a list whose options are `[label, change, selected]`. */
export function picker(label, options) {
  const option = ([text, change, selected]) =>
    h('option', { value: JSON.stringify(change), selected: selected && '' }, text);
  return h('select', { 'aria-label': label }, options.map(option));
}

/** Sets an element's children in place, so that focus and a click in progress survive. */
export function render(parent, ...children) {
  patchChildren(parent, h('div', {}, children));
}

function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, i) => {
    const present = old.childNodes[i];
    if (!present) old.append(node);
    else if (present.isEqualNode(node)) return;
    else if (present.nodeName !== node.nodeName || node.nodeName === 'SELECT') present.replaceWith(node);
    else if (node.nodeType === Node.TEXT_NODE) present.data = node.data;
    else patch(present, node);
  });
}

function patch(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    // The content security policy forbids setting the style attribute.
    if (name === 'style') old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}
