// Why is mine different?

import { find, make } from "./dom.ts";
import type { Finding } from "./jobs.ts";
import { View } from "./view.ts";

export const check = new View("check");

/** Enough of a file for the library to see that it is too large. */
const MOST_BYTES = 32 << 20;

const pasted = find<HTMLTextAreaElement>("#check-output");
const chooser = find<HTMLInputElement>("#check-file");

function show({ verdict, meaning, causes, notes, diff }: Finding): void {
  const lines = diff.map((line) =>
    make("div", line.startsWith("-") ? "expected" : "found", line),
  );
  const key =
    "Lines with - are expected, and lines with + are yours. · is a space, \\t a tab, and \\n the end of a line.";
  find("#check-result").replaceChildren(
    make("p", `verdict ${verdict}`, make("strong", "", verdict), meaning),
    ...causes.map(({ kind, message }) =>
      make("p", "cause", make("strong", "", kind), `: ${message}`),
    ),
    ...notes.map((note) => make("p", "note aside", `note: ${note}`)),
    ...(lines.length > 0
      ? [make("p", "aside", key), make("pre", "", ...lines)]
      : []),
  );
}

/** A file is read as bytes, since a text area would change its line ends. */
async function run(): Promise<void> {
  const source = chooser.files?.[0] ?? new Blob([pasted.value]);
  check.section.classList.add("stale");
  const bytes = new Uint8Array(await source.slice(0, MOST_BYTES).arrayBuffer());
  show(await check.library.call("check", check.fields(), bytes));
}

check.onChange = () => {
  if (pasted.value || chooser.value) check.attempt(run);
};
find("form", check.section).onsubmit = () => check.attempt(run);
chooser.onchange = () => check.onChange("");
pasted.oninput = () => {
  chooser.value = "";
  check.onChange("");
};

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  chooser.files = event.dataTransfer.files;
  check.link.click();
  check.attempt(run);
});

for (const button of find("#check-examples").querySelectorAll("button")) {
  button.onclick = () =>
    check.attempt(async () => {
      const examples = await check.library.call("examples", {});
      check.restore(new URLSearchParams());
      pasted.value = examples[button.value] ?? "";
      chooser.value = "";
      await run();
    });
}
