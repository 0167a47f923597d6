// Drives each of the page's jobs, and compares with the native program.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { PAGE, downloaded, launch, pigsim } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

/** A test on a fresh page, which must raise no error and load nothing. */
function onPage(name, address, body, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({
      offline: true,
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const [page, problems] = [await context.newPage(), []];
    page.on("pageerror", (error) => problems.push(error));
    page.on("console", (line) => problems.push(line.text()));
    page.on(
      "request",
      (request) =>
        /^(file|blob):/.test(request.url()) || problems.push(request.url()),
    );
    await page.goto(PAGE + address);
    await body(page);
    assert.equal(await page.textContent("#failure"), "");
    assert.deepEqual(problems, []);
    await context.close();
  });
}

const shows = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor();

onPage("the table has the program's bytes", "", async (page) => {
  const right = pigsim("reference", "10000");
  assert.equal(await downloaded(page, "#table-download"), right);
  await page.click("#table-copy");
  await shows(page, "#table-status", "Copied");
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    right,
  );

  await page.fill("#table-turns", "1,234,567");
  await page.fill("#table-hold", "25");
  await page.selectOption("#table-edition", "hold-at-n");
  await page.selectOption("#table-libc", "macos");
  await page.reload();
  assert.equal(
    await downloaded(page, "#table-download"),
    pigsim("reference --edition hold-at-n --libc macos", "25 1234567"),
  );
});

onPage(
  "the keyboard steps through the rolls",
  "#table?turn=2",
  async (page) => {
    await shows(page, "#step-status", "Turn 2:");
    await page.focus("#table-turn");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await shows(page, "#step-status", "scores 0");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    await shows(page, "#step-status", "Turn 3:");
    const trace = pigsim("reference 3 --trace").split("Turn 3")[1];
    assert.deepEqual(
      await page.locator("#step-rolls td:nth-child(2)").allTextContents(),
      trace.match(/(?<=rand\(\) +)\d+/g),
    );
  },
);

onPage(
  "bad input stays text",
  "#table?turns=<img src=x>&libc=<b>",
  async (page) => {
    const message = await page.textContent("#table-turns-error");
    assert.ok(message.startsWith("'<img src=x>' is not a number"), message);
    assert.equal(await page.inputValue("#table-turns"), "<img src=x>");
    assert.equal(await page.locator("img").count(), 0);
    assert.ok(await page.isDisabled("#table-copy"));
  },
);

onPage("long work can be stopped", "#table?turns=1e15", async (page) => {
  await page.click("#table-view .busy button");
  await page.locator("#table-view .busy").waitFor({ state: "hidden" });
  await page.fill("#table-turns", "100");
  await shows(page, "#table-output", "0.680000");
});

async function assertChecked(page, bytes, args = "") {
  const [finding] = JSON.parse(
    pigsim(`check - --format json${args}`, bytes),
  ).files;
  await shows(page, "#check-view:not(.stale) .verdict strong", finding.verdict);
  const texts = (selector) =>
    page.locator(`#check-result ${selector}`).allTextContents();
  assert.deepEqual(
    await texts(".cause"),
    finding.causes.map(({ kind, message }) => `${kind}: ${message}`),
  );
  assert.deepEqual(
    await texts(".note"),
    finding.notes.map((note) => `note: ${note}`),
  );
  assert.deepEqual(await texts("pre div"), finding.diff);
}

onPage("the verdicts are those of check", "#check", async (page) => {
  for (const button of await page.locator("#check-examples button").all()) {
    await page.fill("#check-output", "");
    await button.click();
    await page.waitForFunction(() => document.querySelector("textarea").value);
    await assertChecked(page, await page.inputValue("#check-output"));
  }
  const windows = pigsim("reference --libc msvc", "500").replaceAll(
    "\n",
    "\r\n",
  );
  const buffer = Buffer.from(`\ufeff${windows}`, "utf16le");
  await page.setInputFiles("#check-file", {
    name: "a.txt",
    mimeType: "text/plain",
    buffer,
  });
  await shows(page, "#check-turns-error", "how many turns");
  await page.fill("#check-turns", "500");
  await assertChecked(page, buffer, " --turns 500");

  const dropped = "<script>\u200b</script>";
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "b.txt"));
    return data;
  }, dropped);
  await page.dispatchEvent("#check-output", "drop", { dataTransfer });
  await assertChecked(page, dropped, " --turns 500");
});

async function assertRepeatable(page) {
  const command = await page.textContent("#converge-command");
  const args = `${command.replace("pigsim ", "")} --format csv`;
  // The last digit of a logarithm may differ between machines.
  const rounded = (csv) =>
    csv.replace(/\d\.\d+(e-\d+)?/g, (number) => (+number).toPrecision(10));
  assert.equal(
    rounded(await downloaded(page, "#converge-csv")),
    rounded(pigsim(args)),
  );
  return command;
}

for (const [query, command] of [
  ["turns=100000007", "100000007 --seed 1000 --hold 20"],
  [
    "turns=3e7&seed=18446744073709551615&hold=33",
    "30000000 --seed 18446744073709551615 --hold 33",
  ],
  [
    "turns=2e7&die=two-dice&hold=&rolls=4",
    "20000000 --seed 1000 --die two-dice --rolls 4",
  ],
  [
    "turns=9e6&die=d8&outcome=rolls",
    "9000000 --seed 1000 --die d8 --hold 20 --outcome rolls",
  ],
]) {
  onPage(
    `the counts are those of batch: ${query}`,
    `#converge?pace=full&${query}`,
    async (page) => {
      await page.click("#converge-start");
      await shows(page, "#converge-status", "Finished");
      assert.equal(await assertRepeatable(page), `pigsim batch ${command}`);
    },
  );
}

onPage(
  "a run pauses, goes on and resets",
  "#converge?pace=slow&turns=",
  async (page) => {
    await page.click("#converge-start");
    await shows(page, "#converge-title", ": 2 turns");
    await page.click("#converge-start");
    await page.selectOption("#converge-pace", "full");
    await page.click("#converge-start");
    await shows(page, "#converge-title", /\d{3},\d{3},\d{3}/);
    await page.click("#converge-start");
    await page.waitForTimeout(500);
    await assertRepeatable(page);
    await page.click("#converge-reset");
    assert.ok(await page.isHidden("#converge-result"));
    await page.fill("#converge-die", "d99");
    await shows(page, "#converge-die-error", "2 to 64 faces, not 99");
  },
);

onPage(
  "Rock-Paper-Scissors is the program's",
  "#rps?seed=2&count=20",
  async (page) => {
    await shows(page, "#rps-sequence", "Rock");
    assert.equal(
      await page.textContent("#rps-sequence"),
      pigsim("rps sequence --count 20 --seed 2"),
    );
    const moves = ["2", "-1", "1", "2", "-1"];
    for (const move of moves) await page.click(`#rps-moves [value="${move}"]`);
    await shows(page, "#rps-log", "Game over");
    const replies = pigsim("rps play --seed 2", moves.join(" "))
      .split(/Enter your shape.*?: /)
      .slice(1);
    assert.deepEqual(
      await page.locator("#rps-log p").allTextContents(),
      replies.map((reply) => reply.trim()),
    );
  },
);

for (const colorScheme of ["light", "dark"]) {
  const phone = { colorScheme, viewport: { width: 375, height: 700 } };
  onPage(
    `each view suits a screen reader and a ${colorScheme} phone`,
    "",
    async (page) => {
      await page.evaluate(axe.source);
      for (const [address, button, result] of [
        ["#table", "#step-turn", "#table-view:not(.stale) #step-rolls tr"],
        ["#check", "[value=spaces]", "#check-view:not(.stale) .verdict"],
        ["#converge?pace=full&turns=1e7", "#converge-start", "text=Finished."],
        ["#rps", "[value='1']:visible", "#rps-log p"],
      ]) {
        await page.goto(PAGE + address);
        await page.click(button);
        await page.waitForSelector(result);
        const { violations } = await page.evaluate("axe.run()");
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
        assert.equal(
          await page.evaluate(() => document.documentElement.scrollWidth),
          375,
        );
      }
    },
    phone,
  );
}
