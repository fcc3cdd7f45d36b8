import { extractHtml } from "../../content-extract/src/formats/html/page.ts";

const SENTENCE = "The gauge records the height of the water every six minutes, and has done so since 1952. ";
const SMALL_CHARS = 250_000;
const GROWTH = 4;

/** Pages made of a start and one piece repeated, each hard on another part of the engine. */
const SHAPES: Record<string, [start: string, piece: string]> = {
  paragraphs: ["<article>", `<p>${SENTENCE}</p>`],
  "nested elements": ["", "<div>word "],
  "nested lists and quotations": ["", "<ul><li><blockquote>word "],
  "nested tables": ["", "<table><tr><td>word<td>"],
  "stray end tags": ["<span><table><td>".concat("<b>".repeat(500)), "</span>word "],
  "merged cells": ["<table><tr><th>a<th>b", "<tr><td rowspan=9999 colspan=9999>word<td>"],
  "one paragraph of links": ["<p>", '<a href="/a">word</a> '],
  "footnote marks": ['<p id="fn1">note</p>', '<p>word<sup><a href="#fn1">1</a></sup>'],
  "lines of code": ["<pre>", '<span class="line"><span class="ln">1</span> word</span>'],
  "unclosed formulas": ["<p>", "\\( $a \\[ _ "],
  "nested entries": ["", "<dl><dt class=sig id=a>f()<dd>word "],
  "definitions that go on": ["<dl><dt>a<dd>word</dl>", '<dl><dt><dd>word</dl><div class="Bd-indent">word</div>'],
  "one term's many definitions": ["<dl><dt>a", "<dd>word"],
  "tables of code": ["<table><tr><th>a<th>b", "<tr><td>name<td><pre>a\nb</pre>"],
  "a preformatted man page": [
    '<h2>A<span class="top-link">top</span></h2><pre>',
    "       -a\n              word\n\n                  code\n\n",
  ],
  "unclosed environments": ["<p>", "\\begin{align} a_b <br>"],
  "rows of tabs": ["", "<div><b role=tab>a</b><b role=tab>b</b></div>"],
  "nested frames": ["", "<div><embed src=a.pdf>"],
  "white space": ["<p>word", " \n\u00A0<br>"],
};

async function cpuMs(start: string, piece: string, chars: number): Promise<number> {
  const html = start + piece.repeat(chars / piece.length);
  const before = process.cpuUsage();
  await extractHtml(html, { url: "https://example.org/" });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** For each shape, the CPU time of a page and of one four times as large. Quadratic time would give a ratio of 16. */
export async function measureGrowth(): Promise<string[][]> {
  const rows: string[][] = [];
  for (const [name, [start, piece]] of Object.entries(SHAPES)) {
    const small = await cpuMs(start, piece, SMALL_CHARS);
    const large = await cpuMs(start, piece, GROWTH * SMALL_CHARS);
    rows.push([name, small.toFixed(0), large.toFixed(0), (large / small).toFixed(1)]);
  }
  return rows;
}
