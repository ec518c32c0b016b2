// Small helpers for the document.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Appends an element that holds `text`, as text. */
export function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  text = "",
  className = "",
) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (className) child.className = className;
  return child;
}

export function addSvg<Tag extends keyof SVGElementTagNameMap>(parent: Element, tag: Tag, className = "") {
  const child = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  if (className) child.setAttribute("class", className);
  return child;
}

/** Whether an event belongs to a field, a menu or a dialog, so that the board must leave it alone. */
export function isForField(event: Event): boolean {
  return (
    event.target instanceof Element &&
    event.target.closest("input:not([type=checkbox]), select, textarea, dialog, .menu") !== null
  );
}
