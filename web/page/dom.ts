// Finds and makes elements. Text always goes in as text, and never as HTML.

export function find<T extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): T {
  const found = within.querySelector<T>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function make(
  tag: string,
  className: string,
  ...children: (Node | string)[]
): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function row(tag: "td" | "th", cells: (Node | string)[]): HTMLElement {
  return make("tr", "", ...cells.map((cell) => make(tag, "", cell)));
}

/** A screen reader would repeat a text that is set again. */
export function say(selector: string, text: string): void {
  const element = find(selector);
  if (element.textContent !== text) element.textContent = text;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
