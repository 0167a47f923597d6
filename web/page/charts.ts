// Draws the library's numbers as SVG.

import type { Bar, Point } from "./jobs.ts";

const [LEFT, RIGHT, TOP, BOTTOM] = [46, 14, 14, 42];

function add(
  svg: SVGElement,
  tag: string,
  attributes: Record<string, string | number>,
  text = "",
): void {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, `${value}`);
  }
  element.textContent = text;
  svg.append(element);
}

interface Axis {
  from: number;
  to: number;
  ticks: [number, string][];
}
type Scale = (value: number) => number;

/** Draws the axes, and returns where a value lies on each. */
function frame(
  svg: SVGElement,
  name: string,
  across: Axis,
  up: Axis,
): [Scale, Scale] {
  const [right, bottom] = [svg.clientWidth - RIGHT, svg.clientHeight - BOTTOM];
  const share = ({ from, to }: Axis, value: number): number =>
    Math.min(1, Math.max(0, (value - from) / (to - from)));
  const x: Scale = (value) => LEFT + share(across, value) * (right - LEFT);
  const y: Scale = (value) => bottom - share(up, value) * (bottom - TOP);
  const middle = { "text-anchor": "middle" };
  svg.replaceChildren();
  for (const [value, label] of up.ticks) {
    add(svg, "path", { class: "grid", d: `M${LEFT},${y(value)}H${right}` });
    add(
      svg,
      "text",
      { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" },
      label,
    );
  }
  for (const [value, label] of across.ticks) {
    add(svg, "text", { x: x(value), y: bottom + 18, ...middle }, label);
  }
  add(svg, "text", { x: (LEFT + right) / 2, y: bottom + 37, ...middle }, name);
  return [x, y];
}

export function drawBars(svg: SVGElement, name: string, bars: Bar[]): void {
  // The axis follows the exact values, so that it stands still.
  const to = Math.min(1, 1.4 * Math.max(...bars.map((bar) => bar.exact)));
  const power = 10 ** Math.floor(Math.log10(to / 5));
  const step =
    power * ([1, 2, 5].find((digit) => digit * power >= to / 5) ?? 10);
  const heights = [0, 1, 2, 3, 4, 5]
    .map((n) => n * step)
    .filter((height) => height <= to);
  const every = Math.ceil((bars.length * 32) / (svg.clientWidth - LEFT));
  const labels = bars.map((bar, index): [number, string] => [
    index + 0.5,
    `${bar.outcome}`,
  ]);
  const [x, y] = frame(
    svg,
    name,
    {
      from: 0,
      to: bars.length,
      ticks: labels.filter((_, index) => index % every === 0),
    },
    {
      from: 0,
      to,
      ticks: heights.map((height) => [height, `${+height.toPrecision(1)}`]),
    },
  );
  const path = (
    kind: string,
    piece: (bar: Bar, place: number) => string,
  ): void => add(svg, "path", { class: kind, d: bars.map(piece).join("") });
  const gap = bars.length > 60 ? 0 : 0.16;
  path(
    "bar",
    (bar, at) =>
      `M${x(at + gap)},${y(0)}V${y(bar.estimate)}H${x(at + 1 - gap)}V${y(0)}Z`,
  );
  const cap = (at: number, value: number): string =>
    `M${x(at + 0.4)},${y(value)}H${x(at + 0.6)}`;
  path(
    "estimate",
    ({ low, high }, at) =>
      `M${x(at + 0.5)},${y(low)}V${y(high)}${cap(at, low)}${cap(at, high)}`,
  );
  path(
    "exact",
    (bar, at) => `M${x(at + gap / 3)},${y(bar.exact)}H${x(at + 1 - gap / 3)}`,
  );
}

/** An axis of the powers of ten from `from` to `to`. */
function powers(from: number, to: number): Axis {
  const raised = (power: number): string =>
    `${power}`.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[+digit] ?? "⁻");
  const all = Array.from({ length: to - from + 1 }, (_, index) => from + index);
  const ticks = all.filter((power) => power % Math.ceil(all.length / 8) === 0);
  return {
    from,
    to,
    ticks: ticks.map((power) => [
      power,
      Math.abs(power) < 4
        ? `${+(10 ** power).toPrecision(1)}`
        : `10${raised(power)}`,
    ]),
  };
}

export function drawErrors(svg: SVGElement, points: Point[]): void {
  const { turns = 1, typical = 0 } = points.at(-1) ?? {};
  const least = Math.floor(Math.log10(typical || 1)) - 1;
  const [x, y] = frame(
    svg,
    "Turns",
    powers(0, Math.max(2, Math.ceil(Math.log10(turns)))),
    powers(Math.max(-20, Math.min(-2, least)), 0),
  );
  const line = (kind: string, value: (point: Point) => number): void => {
    const places = points.map(
      (one) => `${x(Math.log10(one.turns))},${y(Math.log10(value(one)))}`,
    );
    add(svg, "path", { class: kind, d: `M${places.join("L")}` });
  };
  line("exact", (point) => point.typical);
  line("estimate", (point) => point.error);
}
