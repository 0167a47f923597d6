// Opens the built page from disk in Chromium, and runs the native program.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

export const PAGE = new URL("../dist/pigsim.html", import.meta.url).href;

export function launch() {
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], {
      encoding: "utf8",
    }).trim();
  return chromium.launch({ executablePath });
}

export function pigsim(args, input = "") {
  const program =
    process.env.PIGSIM ??
    new URL("../../target/debug/pigsim", import.meta.url).pathname;
  const { stdout, stderr, error } = spawnSync(program, args.split(" "), {
    input,
    encoding: "utf8",
  });
  if (error) throw error;
  return stdout || stderr;
}

/** Clicks a button, and returns the text of the file that it gives. */
export async function downloaded(page, selector) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.click(selector),
  ]);
  return readFileSync(await file.path(), "utf8");
}
