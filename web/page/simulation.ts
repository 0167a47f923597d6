// Shares a run's chunks among Workers.

import type { Counts, Fields, Plan } from "./jobs.ts";
import { Library } from "./library.ts";

const players = Array.from(
  { length: navigator.hardwareConcurrency || 1 },
  () => new Library(),
);

function sum(parts: Counts[]): Counts {
  const counts = new Map<number, number>();
  for (const [outcome, count] of parts.flat()) {
    counts.set(outcome, (counts.get(outcome) ?? 0) + count);
  }
  return [...counts];
}

export class Simulation {
  turns = 0;
  /** The counts of the whole chunks. A short last one is played anew each time. */
  #whole: Counts = [];

  constructor(
    readonly fields: Fields,
    readonly plan: Plan,
  ) {}

  /** The fewest turns that keep every core busy. */
  get round(): number {
    return players.length * this.plan.width * this.plan.chunk;
  }

  /** Plays on to a run of `length` turns, and returns its counts. */
  async growTo(length: number): Promise<Counts> {
    const { chunk, width } = this.plan;
    const play = (
      player: Library,
      first: number,
      end: number,
    ): Promise<Counts> =>
      player.call("play", { ...this.fields, length, first, end });
    const end = Math.floor(length / chunk);
    let next = Math.floor(this.turns / chunk);
    let hasShort = length % chunk > 0;
    let short: Counts = [];
    const parts = [this.#whole];
    await Promise.all(
      players.map(async (player) => {
        while (next < end) {
          // The pieces shrink, so that all Workers end at about the same time.
          const size =
            width * Math.ceil((end - next) / width / players.length / 2);
          const first = next;
          next = Math.min(end, first + size);
          parts.push(await play(player, first, next));
        }
        if (!hasShort) return;
        hasShort = false;
        short = await play(player, end, end + 1);
      }),
    );
    this.#whole = sum(parts);
    this.turns = length;
    return [...this.#whole, ...short];
  }

  /** Abandons a `growTo`, which then changes nothing. */
  stop(): void {
    for (const player of players) player.stop();
  }
}
