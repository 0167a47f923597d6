// One of the page's jobs: its fields, its place in the address, and its errors.

import { find, make, say } from "./dom.ts";
import { Library, Refusal, Stopped } from "./library.ts";

type Control = HTMLInputElement | HTMLSelectElement;

export class View {
  readonly section: HTMLElement;
  readonly link: HTMLAnchorElement;
  readonly library: Library;
  readonly #controls: Control[];
  readonly #defaults: Record<string, string>;
  readonly #busy: HTMLElement | null;
  /** Called with a field's name when it changes, and with "" for all. */
  onChange: (field: string) => void = () => {};

  constructor(readonly name: string) {
    this.section = find(`#${name}-view`);
    this.link = find(`nav a[href="#${name}"]`);
    this.#controls = [...this.section.querySelectorAll<Control>("[name]")];
    this.#defaults = this.fields();
    const busy = (this.#busy = this.section.querySelector(".busy"));
    this.library = new Library((share) => {
      if (!busy) return;
      busy.hidden = false;
      find<HTMLProgressElement>("progress", busy).value = share;
    });
    busy
      ?.querySelector("button")
      ?.addEventListener("click", () => this.library.stop());
    for (const control of this.#controls) {
      control.addEventListener("input", () => {
        this.remember();
        this.onChange(control.name);
      });
    }
    this.section.addEventListener("submit", (event) => event.preventDefault());
  }

  fields(): Record<string, string> {
    return Object.fromEntries(
      this.#controls.map((one) => [one.name, one.value]),
    );
  }

  /** Puts the fields that differ from their defaults into the address. */
  remember(): void {
    const changed = Object.entries(this.fields()).filter(
      ([name, value]) => value !== this.#defaults[name],
    );
    const query = new URLSearchParams(changed).toString();
    this.link.hash = this.name + (query && `?${query}`);
    if (!this.section.hidden) history.replaceState(null, "", this.link.hash);
  }

  /** Takes the fields from the address, and says whether any has changed. */
  restore(query: URLSearchParams): boolean {
    const before = JSON.stringify(this.fields());
    for (const control of this.#controls) {
      const usual = this.#defaults[control.name] ?? "";
      control.value = query.get(control.name) ?? usual;
      if (control instanceof HTMLSelectElement) control.value ||= usual;
      if (control.value !== usual)
        control.closest("details")?.setAttribute("open", "");
    }
    this.remember();
    return JSON.stringify(this.fields()) !== before;
  }

  /** Runs `work`, and shows any refusal beside its field. */
  attempt(work: () => Promise<void>): void {
    for (const error of this.section.querySelectorAll(".error")) error.remove();
    for (const control of this.section.querySelectorAll("[aria-invalid]")) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
    const end = (isStale: boolean): void => {
      this.section.classList.toggle("stale", isStale);
      if (this.#busy) this.#busy.hidden = true;
    };
    work().then(
      () => end(false),
      (error: unknown) => {
        end(true);
        if (!(error instanceof Stopped)) this.#complain(error);
      },
    );
  }

  #complain(error: unknown): void {
    const field = error instanceof Refusal ? error.field : "";
    const control = this.section.querySelector(`#${this.name}-${field}`);
    const text = error instanceof Error ? error.message : String(error);
    if (!control)
      return say("#failure", `This browser could not run pigsim: ${text}`);
    const message = make("p", "error", text);
    Object.assign(message, { id: `${control.id}-error`, role: "alert" });
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", message.id);
    control.closest("details")?.setAttribute("open", "");
    control.after(message);
  }
}
