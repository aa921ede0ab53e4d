// Builds elements. Strings only ever become text nodes, so nothing from a device or a file is read as markup.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  return show(element, children);
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

/** Replaces an element's content; null, false and undefined show nothing. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => ![null, false, undefined].includes(child)));
  return element;
}

/** Shows fresh data only if it differs, so that a refresh does not take the keyboard's focus away. */
export function showChanged(element, data, render) {
  const state = JSON.stringify(data);
  if (element.shownState !== state) {
    element.shownState = state;
    show(element, render(data));
  }
}
