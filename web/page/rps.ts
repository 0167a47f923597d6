// Rock-Paper-Scissors.

import { find, make, say } from "./dom.ts";
import { View } from "./view.ts";

export const rps = new View("rps");

const log = find("#rps-log");
const buttons = find("#rps-moves").querySelectorAll("button");
let moves: string[] = [];

async function show(): Promise<void> {
  const fields = { ...rps.fields(), moves: moves.join(" ") };
  say("#rps-sequence", (await rps.library.call("sequence", fields)).text);
  const { replies, balance, isOver } = await rps.library.call("game", fields);
  say("#rps-balance", `$${balance}`);
  // A screen reader reads out what is added to the log.
  log.append(
    ...replies
      .slice(log.children.length)
      .map((text) => make("p", "", text.trim())),
  );
  for (const button of buttons) {
    button.ariaDisabled = `${isOver && button.value !== ""}`;
  }
}

function newGame(): void {
  moves = [];
  log.replaceChildren();
}

rps.onChange = (field) => {
  if (field !== "count") newGame();
  rps.attempt(show);
};

for (const button of buttons) {
  button.onclick = () => {
    if (button.value) moves.push(button.value);
    else newGame();
    rps.attempt(show);
  };
}
