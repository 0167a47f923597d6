// Shows the view that the address names.

import { check } from "./check.ts";
import { converge } from "./converge.ts";
import { rps } from "./rps.ts";
import { table } from "./table.ts";
import type { View } from "./view.ts";

const views = [table, check, converge, rps];
const opened = new Set<View>();

function follow(): void {
  const [, name, query] = /^#?([^?]*)(.*)/s.exec(location.hash) ?? [];
  const current = views.find((view) => view.name === name) ?? table;
  for (const view of views) {
    view.section.hidden = view !== current;
    view.link.ariaCurrent = view === current ? "page" : null;
  }
  document.title = `${current.link.text} · pigsim`;
  const hasChanged = current.restore(new URLSearchParams(query));
  if (hasChanged || !opened.has(current)) current.onChange("");
  opened.add(current);
}

addEventListener("hashchange", follow);
follow();
