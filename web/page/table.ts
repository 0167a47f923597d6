// The right table, and its turns roll by roll.

import { download, find, make, row, say } from "./dom.ts";
import type { Turn } from "./jobs.ts";
import { Library } from "./library.ts";
import { View } from "./view.ts";

export const table = new View("table");

const output = find("#table-output");
const prompts = find("#table-prompts");
const stepper = new Library();
let turn: Turn = { number: 1, score: 0, rolls: [] };
let shown = 0;

function text(): string {
  return (
    (prompts.hidden ? "" : prompts.textContent) +
    find("#table-rows").textContent
  );
}

function setReady(isReady: boolean): void {
  say("#table-status", "");
  find<HTMLButtonElement>("#table-copy").disabled = !isReady;
  find<HTMLButtonElement>("#table-download").disabled = !isReady;
}

async function showTable(): Promise<void> {
  setReady(false);
  table.section.classList.add("stale");
  const result = await table.library.call("table", table.fields());
  say("#table-prompts", result.prompts);
  say("#table-rows", result.table);
  say("#table-command", result.command);
  setReady(true);
}

function showRolls(count: number): void {
  shown = Math.min(count, turn.rolls.length);
  const rolls = turn.rolls.slice(0, shown);
  const rows = rolls.map(({ value, face, total }, index) => {
    const die = Object.assign(make("span", "die"), {
      role: "img",
      ariaLabel: `${face}`,
    });
    die.dataset.face = `${face}`;
    return row("td", [`${index + 1}`, `${value}`, die, `${total}`]);
  });
  find("#step-rolls").replaceChildren(...rows);
  const last = rolls.at(-1);
  const state =
    shown < turn.rolls.length
      ? `The total is ${last?.total}, so the turn goes on.`
      : `The turn ends, and scores ${turn.score}.`;
  say(
    "#step-status",
    `Turn ${turn.number}: rand() gives ${last?.value}, which is a ${last?.face}. ${state}`,
  );
}

async function showTurn(rolls: number): Promise<void> {
  turn = await stepper.call("turn", table.fields());
  showRolls(rolls);
}

/** The table of the fields, unless it is on show already, and then the turn. */
let tableShown: Promise<void>;
function update(rolls: number): void {
  table.attempt(
    async () => void (await Promise.all([tableShown, showTurn(rolls)])),
  );
}

function goTo(number: number, rolls: number): void {
  find<HTMLInputElement>("#table-turn").value = `${number}`;
  table.remember();
  update(rolls);
}

table.onChange = (field) => {
  if (field !== "turn") tableShown = showTable();
  update(1);
};
find("#step-roll").onclick = () =>
  shown < turn.rolls.length ? showRolls(shown + 1) : goTo(turn.number + 1, 1);
find("#step-turn").onclick = () => goTo(turn.number + 1, Infinity);
find("#step-back").onclick = () => {
  if (shown > 1) showRolls(shown - 1);
  else if (turn.number > 1) goTo(turn.number - 1, Infinity);
};
find("#table-alone").onchange = () => {
  prompts.hidden = find<HTMLInputElement>("#table-alone").checked;
};
find("#table-download").onclick = () => download("expected.txt", text());
find("#table-copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(text());
    say("#table-status", "Copied.");
  } catch {
    // A page that is served without HTTPS may not use the clipboard.
    getSelection()?.selectAllChildren(output);
    say("#table-status", "It is selected. Press Ctrl+C to copy it.");
  }
};
