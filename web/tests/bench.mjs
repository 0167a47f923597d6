// Times the page's kernel on one thread, beside a plain JavaScript loop.

import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { PAGE, launch } from "./browser.mjs";

function plainLoop(turns) {
  const counts = new Array(26).fill(0);
  for (let turn = 0; turn < turns; turn++) {
    let total = 0;
    while (total < 20) {
      const roll = Math.floor(Math.random() * 6) + 1;
      if (roll === 1) {
        total = 0;
        break;
      }
      total += roll;
    }
    counts[total]++;
  }
  return counts;
}

async function measure([module, plain]) {
  const { call, initSync } = globalThis.library;
  initSync({ module: await WebAssembly.compile(new Uint8Array(module)) });
  const fields = JSON.stringify({
    seed: "1000",
    length: 2 ** 27,
    first: 0,
    end: 128,
  });
  const loops = [
    [2 ** 21, new Function(`return ${plain}`)()],
    [2 ** 27, () => call("play", fields, new Uint8Array())],
  ];
  const rates = [[], []];
  for (let round = 0; round < 15; round++) {
    loops.forEach(([turns, loop], index) => {
      const start = performance.now();
      loop(turns);
      rates[index].push(turns / (performance.now() - start) / 1000);
    });
  }
  return rates.map((all) => all.sort((a, b) => a - b)[7]);
}

const browser = await launch();
const page = await browser.newPage();
const start = performance.now();
await page.goto(PAGE);
await page.waitForSelector("#table-output:has-text('0.629100')");
console.log(
  `The first table shows after ${Math.round(performance.now() - start)} ms.`,
);

await page.goto("about:blank");
const bindings = new URL("../target/bindings/pigsim_web", import.meta.url)
  .pathname;
const [bundle] = buildSync({
  entryPoints: [`${bindings}.js`],
  bundle: true,
  write: false,
  globalName: "library",
}).outputFiles;
await page.addScriptTag({ content: bundle.text });
const module = [...readFileSync(`${bindings}_bg.wasm`)];
const [plain, kernel] = await page.evaluate(measure, [module, `${plainLoop}`]);
console.log(
  `Chromium ${browser.version()}, medians in million turns a second:`,
);
console.log(
  `plain loop ${plain.toFixed(1)}, simd128 ${kernel.toFixed(0)}, ratio ${(kernel / plain).toFixed(1)}`,
);
await browser.close();
