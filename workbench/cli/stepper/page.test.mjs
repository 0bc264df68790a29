// Drives the page in headless Chromium. `WB` names the executable, and `CHROMIUM` the browser if it
// is not on the path. With `PICTURE` set, this also takes the manual's screenshot.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const HYGIENE = `#lang racket
(define-syntax-rule (swap! a b)
  (let ([tmp a])
    (set! a b)
    (set! b tmp)))

(define-syntax-rule (sort! a b)
  (let ([tmp (> a b)])
    (when tmp (swap! a b))))

(let ([tmp 2] [other 1])
  (sort! tmp other)
  (list tmp other))
`;

const wb = resolve(process.env.WB ?? "target/debug/wb");
const directory = mkdtempSync(join(tmpdir(), "stepper-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
  ],
});

after(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

/**
 * Opens the page for a program. `faults` gathers script errors, and requests for other files.
 * @param {string} name
 * @param {string} program
 */
async function open(name, program) {
  writeFileSync(join(directory, name), program);
  spawnSync(wb, ["expand", "--no-cache", "--html", `${name}.html`, name], { cwd: directory });
  const url = pathToFileURL(join(directory, `${name}.html`)).href;
  const page = await browser.newPage({ viewport: { width: 1040, height: 330 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  /** @param {string} selector */
  const text = async (selector) => (await page.locator(selector).allTextContents()).join("");
  return { page, faults, text };
}

test("keys and clicks move through the steps", async () => {
  const { page, faults, text } = await open("keys.rkt", HYGIENE);
  assert.equal(await text("#rule"), "(sort! a b)");
  assert.equal(await text("#source .current"), "(sort! tmp other)");
  assert.match(await text("#tree .current"), /^List.*sort!.*tmp.*other.*Close \)$/);
  for (const [key, step] of Object.entries({ ArrowRight: 2, ArrowDown: 2, Home: 1, End: 2, ArrowLeft: 1 })) {
    await page.keyboard.press(key);
    assert.equal(await text("#position"), `Step ${step} of 2`);
  }
  await page.locator("#source span", { hasText: "swap!" }).last().click();
  assert.equal(await text("#before"), "(swap! tmp other)");
  assert.deepEqual(faults, []);
});

test("a name has its macro's colour, and shows its binding", async () => {
  const { page, text } = await open("sort.rkt", HYGIENE);
  /** @param {string} name */
  const named = (name) => page.locator("#after").getByText(name, { exact: true }).first();
  /** @param {string} name */
  const colourOf = (name) => named(name).evaluate((it) => getComputedStyle(it).color);
  const colours = [await colourOf("tmp"), await colourOf("tmp:1")];
  await named("tmp:1").hover();
  assert.equal(await text("#tip"), "tmp:1: bound at sort.rkt:8:10\nintroduced by sort! in step 1");
  assert.equal(await text("#after .same"), "tmp:1tmp:1");
  await page.keyboard.press("End");
  assert.equal(new Set([...colours, await colourOf("tmp:2")]).size, 3);
  await named("set!").hover();
  assert.match(await text("#tip"), /^set!: from racket\n/);
  await named("tmp").hover();
  assert.equal(await text("#tip"), "tmp: bound at sort.rkt:11:8");
  assert.equal(await page.locator("#source .same").count(), 3);
  if (process.env.PICTURE) {
    await page.screenshot({ path: process.env.PICTURE });
  }
});

test("the user's text stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)><!-- é😀 &amp;";
  const program = `#lang racket\r\n; ${markup}\n(define-syntax-rule (|${markup}| x) (if x))\n(|${markup}| "${markup}")`;
  const { page, faults, text } = await open("<i>.rkt", program);
  assert.equal(await text("#source"), program);
  assert.equal(await text("#after"), `(if "${markup}")`);
  assert.equal(await text("#title"), "<i>.rkt");
  assert.match(await text("#notes"), /^error: if: /);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(faults, []);
});

test("a program with no steps says so", async () => {
  const { page, faults, text } = await open("plain.rkt", "#lang racket\n1");
  await page.keyboard.press("End");
  assert.match(await text("#position"), /^No steps/);
  assert.deepEqual(faults, []);
});
