// Watch it converge.

import { drawBars, drawErrors } from "./charts.ts";
import { download, find, make, row, say } from "./dom.ts";
import type { Point, Report } from "./jobs.ts";
import { Simulation } from "./simulation.ts";
import { View } from "./view.ts";

export const converge = new View("converge");

/** The least milliseconds between two pictures, at each speed. */
const PAUSES: Record<string, number> = { slow: 500, lecture: 100, full: 0 };
/** A step should take about this many milliseconds to play. */
const STEP = 150;

let simulation: Simulation | undefined;
let report: Report | undefined;
let points: Point[] = [];
let running: AbortController | undefined;

function draw(): void {
  find("#converge-result").hidden = !report;
  if (!report) return;
  const { title, rate, columns, conclusions, command, followed } = report;
  const line = (index: number): string[] =>
    columns.map((column) => column[index] ?? "");
  const rows = (columns[0] ?? []).map((_, index) =>
    row(index ? "td" : "th", line(index)),
  );
  find("#converge-table").replaceChildren(...rows);
  find("#converge-conclusions").replaceChildren(
    ...conclusions.map((text) => make("p", "", text)),
  );
  say("#converge-title", title);
  say("#converge-rate", `${rate} turns a second`);
  say("#converge-command", command);
  const outcome = line(0)[0] ?? "";
  say(
    "#converge-followed",
    `The error for ${outcome.toLowerCase()} ${followed}`,
  );
  drawBars(find("#converge-bars"), outcome, report.bars);
  drawErrors(find("#converge-errors"), [...points, report.point]);
}

/** The length of the run after the next step, at `rate` turns a second. */
function nextLength(
  { turns, round, plan }: Simulation,
  pace: string,
  rate: number,
): number {
  if (pace === "slow") return turns + 1;
  const most = round * Math.ceil((rate * STEP) / 1000 / round + 0.01);
  const wanted = Math.ceil(turns * (pace === "full" ? 0.5 : 0.08)) || 1;
  const length = turns + Math.min(wanted, most);
  // Whole vectors of chunks are the fastest to play.
  const unit = plan.chunk * plan.width;
  return Math.min(
    plan.target,
    wanted < unit ? length : length - (length % unit),
  );
}

async function play(signal: AbortSignal): Promise<void> {
  const fields = converge.fields();
  const run = (simulation ??= new Simulation(
    fields,
    await converge.library.call("prepare", fields),
  ));
  let [rate, last] = [0, performance.now()];
  while (run.turns < run.plan.target && !signal.aborted) {
    const [pace = "", before] = [converge.fields().pace, run.turns];
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSES[pace]));
    const counts = await run.growTo(nextLength(run, pace, rate));
    const time = Math.max(performance.now() - last, PAUSES[pace] ?? 0);
    rate = (1000 * (run.turns - before)) / time;
    last += time;
    const latest = await converge.library.call("report", {
      ...run.fields,
      length: run.turns,
      counts,
      rate,
    });
    if (simulation !== run) return;
    report = latest;
    if (run.turns > 1.02 * (points.at(-1)?.turns ?? 0))
      points.push(report.point);
    draw();
    await pause;
  }
}

function stop(status: string): void {
  running?.abort();
  running = undefined;
  simulation?.stop();
  say("#converge-start", "Start");
  say("#converge-status", status);
}

function reset(): void {
  stop("");
  converge.library.stop();
  [simulation, report, points] = [undefined, undefined, []];
  draw();
}

function start(): void {
  if (simulation && simulation.turns === simulation.plan.target) reset();
  const own = (running = new AbortController());
  say("#converge-start", "Pause");
  say("#converge-status", "Running.");
  converge.attempt(async () => {
    let status = "";
    try {
      await play(own.signal);
      status = "Finished.";
    } finally {
      if (running === own) stop(status);
    }
  });
}

converge.onChange = (field) => {
  if (field === "pace") return;
  reset();
  converge.attempt(
    async () =>
      void (await converge.library.call("prepare", converge.fields())),
  );
};
find("form", converge.section).onsubmit = () =>
  running ? stop("Paused.") : start();
find("#converge-reset").onclick = reset;
find("#converge-csv").onclick = () => download("pigsim.csv", report?.csv ?? "");
new ResizeObserver(() => requestAnimationFrame(draw)).observe(
  find("form", converge.section),
);
