// Inputs within the stated limits that are built to take time and memory. Each is read or refused under a cap on both.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createDeflate } from "node:zlib";
import { zipSync } from "fflate";
import * as z from "zod/mini";
import { makePdf } from "../../shared/test/fakes/pdf.ts";
import { body, html, redirect, startFake } from "../../shared/test/fakes/server.ts";
import { articleOf } from "./documents.ts";
import { type Figure, memory } from "./figure.ts";
import { startServer } from "./mcp.ts";
import { type Bench, LAUNCHER, newUser, PROBE, readUsage } from "./measure.ts";

/** "About 1 GB", for the command and its converter together. */
const MOST_MB = 1100;
const MOST_MS = 10_000;
const TIMEOUT_MS = 2000;
const TABLE = `<!doctype html><table>${"<tr><td>alpha</td><td>12</td><td>beta gamma</td></tr>".repeat(170_000)}</table>`;

const Outcome = z.object({ total_chars: z.optional(z.number()), failure: z.optional(z.object({ kind: z.string() })) });

const deflated = (chunks: Iterable<Buffer>): Promise<Buffer> => buffer(Readable.from(chunks).pipe(createDeflate()));

/** A page whose stream, deflated twice, is a gigabyte of spaces. */
async function pdfBomb(): Promise<Buffer> {
  const stream = await deflated([await deflated(Array(1000).fill(Buffer.alloc(1e6, " ")))]);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R>>",
    `<</Filter[/FlateDecode/FlateDecode]/Length ${stream.length}>>stream\n${stream.toString("latin1")}\nendstream`,
  ].map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${objects.join("")}trailer\n<</Root 1 0 R/Size 5>>\n%%EOF\n`, "latin1");
}

async function extractFigures(
  bench: Bench,
  name: string,
  url: string,
  mayRefuse: boolean,
  flags: string[] = [],
): Promise<Figure[]> {
  const env = newUser(bench);
  const report = join(env.HOME, "usage.json");
  const started = performance.now();
  const child = spawn(process.execPath, ["--require", PROBE, LAUNCHER, "extract", url, ...flags], {
    env: { ...env, SPEED_REPORT: report },
  });
  const [printed] = await Promise.all([text(child.stdout), once(child, "close")]);
  const value = performance.now() - started;
  const { total_chars: chars, failure } = Outcome.parse(JSON.parse(printed));
  assert(!failure || (mayRefuse && failure.kind === "too_large"), `${name}: ${printed.slice(0, 500)}`);
  const usage = readUsage(report);
  const detail = `${failure?.kind ?? `${chars} characters`}; CPU ${usage.cpuMs.toFixed(0)}`;
  return [{ name, value, unit: "ms", target: MOST_MS, detail }, memory(name, usage, MOST_MB)];
}

async function serverFigures(bench: Bench, site: string): Promise<Figure[]> {
  const server = await startServer(bench, {}, ["--profile", "full"]);
  const timed = async (work: Promise<unknown>): Promise<number> => {
    const started = performance.now();
    await work;
    return performance.now() - started;
  };
  const healthy = async (path: string): Promise<void> =>
    assert.equal(await server.call(["fetch", { url: `${site}/${path}` }, "87 months"]), undefined);
  await healthy("notes/first");
  let isDone = false;
  const heavy = timed(
    server.call(["fetch", { url: `${site}/table`, timeout: TIMEOUT_MS / 1000 }, ""]).then((fault) => {
      isDone = true;
      assert.match(fault ?? "", /timeout/);
    }),
  );
  const beside = sleep(TIMEOUT_MS / 4).then(() =>
    Promise.all(["notes/second", "pdf"].map((path) => timed(healthy(path)))),
  );
  const pings: number[] = [];
  for (; !isDone; await sleep(50)) pings.push(await timed(server.ping()));
  const [[page = 0, pdf = 0], ended] = await Promise.all([beside, heavy]);
  await server.close();
  return [
    { name: "MCP: a 9 MB table with a timeout of 2 s ends after", value: ended, unit: "ms", target: TIMEOUT_MS + 500 },
    { name: "MCP: the slowest ping meanwhile", value: Math.max(...pings), unit: "ms", target: 250 },
    { name: "MCP: a small page meanwhile", value: page, unit: "ms", target: 500 },
    { name: "MCP: a first PDF meanwhile", value: pdf, unit: "ms", target: 1500 },
  ];
}

export async function heavyFigures(bench: Bench): Promise<Figure[]> {
  const links = Array.from(
    { length: 10_000 },
    (_, n) => `<p>Part ${n} of the kiln manual is <a href="p${n}">here</a>.</p>`,
  );
  const word = { "[Content_Types].xml": Buffer.from("<Types/>"), "word/document.xml": Buffer.alloc(4e8, " ") };
  const site = await startFake({
    "GET /notes/*": html(articleOf(40)),
    "GET /pdf": body(makePdf({ pages: [[{ text: "The warranty lasts 87 months.", y: 100 }]] }), "application/pdf"),
    "GET /table": html(TABLE),
    "GET /breaks": html(`<!doctype html><p>a${"<br>".repeat(4_750_000)}b`),
    "GET /json": body("[".repeat(9.5e6) + "]".repeat(9.5e6), "application/json"),
    "GET /csv": body(
      `id,name,note\n${"1024,Harbour Studio,two firings a week in the large kiln\n".repeat(330_000)}`,
      "text/csv",
    ),
    "GET /text": body("The kiln soaks for a while. It is hot.\n\n".repeat(470_000), "text/plain"),
    "GET /bomb.pdf": body(await pdfBomb(), "application/pdf"),
    "GET /bomb.docx": body(Buffer.from(zipSync(word, { level: 1 })), "application/octet-stream"),
    "GET /links": redirect(`/long/${"x".repeat(15_000)}/`),
    "GET /long/*": html(`<!doctype html>${links.join("")}`),
  });
  const rows: [name: string, path: string, mayRefuse: boolean, flags?: string[]][] = [
    ["a 9 MB table", "table", false],
    ["19 MB of CSV", "csv", false],
    ["19 MB of text, with --query", "text", false, ["--query", "how hot is the kiln"]],
    ["19 MB of <br>", "breaks", true],
    ["19 MB of nested JSON", "json", true],
    ["a PDF that unpacks to 1 GB", "bomb.pdf", true],
    ["a Word file that unpacks to 400 MB", "bomb.docx", true],
    ["10,000 links behind a 15 kB URL", "links", false],
  ];
  // The first run builds the bundles.
  await extractFigures(bench, "a PDF", `${site.url}/pdf`, false);
  const figures = await serverFigures(bench, site.url);
  for (const [name, path, mayRefuse, flags] of rows)
    figures.push(...(await extractFigures(bench, name, `${site.url}/${path}`, mayRefuse, flags)));
  await site.close();
  return figures;
}
