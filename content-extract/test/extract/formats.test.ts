import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Failure } from "../../../shared/failure.ts";
import { seeded } from "../../../shared/test/properties.ts";
import { extractDocument } from "../../src/index.ts";
import { article, convert, PROSE, user } from "./samples.ts";

/** Node can only decode these, so the table is made by decoding every pair. */
function encode(text: string, encoding: string) {
  const decoder = new TextDecoder(encoding);
  const table = new Map();
  for (let lead = 0x81; lead < 0xff; lead++) {
    for (let trail = 0x40; trail < 0xff; trail++) table.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
  }
  for (let byte = 0; byte < 0x100; byte++) table.set(decoder.decode(Uint8Array.of(byte)), [byte]);
  return Uint8Array.from([...text].flatMap((character) => table.get(character)));
}

describe.each([
  ["gbk", "港务局周一启用了新的渡轮码头，工程历时四年，其间两次更换承建商。"],
  ["big5", "港務局週一啟用了新的渡輪碼頭，工程歷時四年，其間兩次更換承建商。"],
  ["shift_jis", "港湾局は月曜日、四年の工事を経て新しいフェリーターミナルを開業した。"],
  ["euc-kr", "항만청은 월요일에 새로운 여객선 터미널을 열었다고 밝혔다. 공사는 사 년이 걸렸다."],
  ["windows-1251", "В понедельник управление порта открыло новый паромный терминал после четырех лет работы."],
])("%s", (encoding, text) => {
  const page = (meta: string) =>
    encode(`<html><head>${meta}</head><body><article><p>${text}</p></article></body></html>`, encoding);
  test.each([
    ["only in meta", `<meta http-equiv="Content-Type" content="text/html; charset=${encoding}">`, "text/html"],
    ["only in the header", "", `text/html; charset=${encoding}`],
  ])("declared %s", async (_, meta, type) => {
    const read = await convert(page(meta), undefined, type);
    expect([read.markdown, read.encoding]).toEqual([text, undefined]);
  });
  test("not declared: guessed, and said to be", async () => {
    expect(await convert(encode(`${text}\n`.repeat(3), encoding))).toMatchObject({
      markdown: `${text}\n`.repeat(3),
      encoding: expect.any(String),
      notes: [expect.stringContaining("--encoding")],
    });
  });
  test("declared wrongly: the user's word wins", async () => {
    const input = { bytes: page(""), url: "https://example.org/a", contentType: "text/html; charset=ISO-8859-1" };
    expect((await extractDocument(input, { encoding })).markdown).toBe(text);
  });
});

test("valid UTF-8 is never guessed at, whatever is declared", async () => {
  expect(await convert(`${PROSE} Zürich`)).toEqual({ markdown: `${PROSE} Zürich` });
  const page = Buffer.from(`<html><meta charset="gb2312"><p>新的渡轮码头周一启用，工程历时四年。</p></html>`);
  expect((await convert(page)).markdown).toContain("新的渡轮码头");
});

test("a short file's guess is named, and --encoding overrides it", async () => {
  const { run, save } = user();
  const file = save("people.csv", encode("imię;miasto\nŁukasz;Łódź\n", "windows-1250"));
  expect((await run("--file", file)).json.notes[0]).toMatch(/guess.*--encoding/);
  const named = (await run("--file", file, "--encoding", "cp1250")).json;
  expect([named.markdown, named.encoding]).toEqual([expect.stringContaining("| Łukasz | Łódź |"), undefined]);
  expect((await run("--file", file, "--encoding", "polish")).json.failure.kind).toBe("usage");
});

test("a text that starts like a picture is a text", async () => {
  expect((await convert("BMW sales rose.")).markdown).toBe("BMW sales rose.");
});

test("reads Windows' Western encoding and UTF-16", async () => {
  expect((await convert(Buffer.from("\x93Caf\xe9\x94 costs \x805", "latin1"))).markdown).toBe("“Café” costs €5");
  expect((await convert(Buffer.from("\ufeff渡轮 ferry", "utf16le"))).markdown).toBe("渡轮 ferry");
});

test("bytes outrank labels", async () => {
  expect((await convert(article(), "https://example.org/a.pdf", "application/pdf")).markdown).toContain(PROSE);
  expect((await convert('{"a":1}', undefined, "text/html")).markdown).toContain('````json\n{\n  "a": 1\n}');
});

test("JSON keeps long ids whole, shows escaped Chinese, and says when it is broken", async () => {
  const { markdown } = await convert('{"id":12345678901234567890,"name":"\\u6e21\\u8f6e","none":[]}');
  expect(markdown).toContain('"id": 12345678901234567890,\n  "name": "渡轮",\n  "none": []');
  expect((await convert('{"a": [1, 2', undefined, "application/json")).notes?.[0]).toMatch(/cut short/);
});

test.each([
  'name,price\n"Tea, green","1,5"\n',
  "\ufeffname;price\r\nTea, green;1,5\r\n\r\n",
  "sep=;\nname;price\nTea, green;1,5",
  "Price list\n\nname\tprice\nTea, green\t1,5",
])("CSV becomes a table: %j", async (text) => {
  const { markdown } = await convert(text, "file:///prices.csv");
  expect(markdown.replace("Price list\n\n", "")).toBe("| name | price |\n| --- | --- |\n| Tea, green | 1,5 |");
});

test("JSON in a chat's fence, and lines that end in CR, read like clean ones", async () => {
  expect(await convert('```json\n{"a":1}\n```\n', "file:///a.json")).toEqual(await convert('{"a":1}'));
  expect((await convert('{"a":1}\r{"a":2}\r', "file:///a.jsonl")).notes).toEqual([]);
});

test("JSON that is nested without end is refused before it is parsed", async () => {
  await expect(convert(`${'{"a":['.repeat(6000)}${"]}".repeat(6000)}`)).rejects.toMatchObject({ kind: "too_large" });
  expect((await convert(JSON.stringify(["[".repeat(20_000)]))).markdown).toContain("[[[");
});

const table = (...rows: string[]) =>
  [rows[0], rows[0].replace(/[^|]+/g, "---"), ...rows.slice(1)]
    .map((row) => `| ${row.replaceAll("|", " | ")} |`)
    .join("\n");

test.each([
  ["City, State\tPeople, 2020\nAustin, TX\t961,855\n", table("City, State|People, 2020", "Austin, TX|961,855")],
  ["Name, Vorname;Betrag, EUR\nMeier, Eva;3,20\n", table("Name, Vorname|Betrag, EUR", "Meier, Eva|3,20")],
  ["amount\n12,50\n3,20\n1.007,00", table("amount", "12,50", "3,20", "1.007,00")],
  ["name\nDoe, Jane\nRoe, Rick", table("name", "Doe, Jane", "Roe, Rick")],
  ["town\nBern\nHalle,Saale\nUlm\nKiel", table("town", "Bern", "Halle,Saale", "Ulm", "Kiel")],
  ["1,2\n3,4", table("1|2", "3|4")],
  ['name, note\nAnna, "late, again"', table("name|note", "Anna|late, again")],
  ['id\tsize\n1\t"\n2\tlarge\n3\t"', table("id|size", '1|"', "2|large", '3|"')],
  ['id\tnote\tday\n1\t"two\nlines"\tMon', table("id|note|day", "1|two<br>lines|Mon")],
  ["id,tags\n1,a;b\n2,c;d\n3,e;f", table("id|tags", "1|a;b", "2|c;d", "3|e;f")],
  ["# Made by a, b\nx,y,z\n1,2,3\n4,5,6", `\\# Made by a, b\n\n${table("x|y|z", "1|2|3", "4|5|6")}`],
])("cells are parted where the writer meant: %j", async (text, markdown) => {
  expect(await convert(text, "file:///a.csv")).toMatchObject({ markdown, notes: [] });
});

test("a row that is wider than its header is reported", async () => {
  expect((await convert("name,age\nAl,3\nBo,4\nDoe,Jane,5", "file:///a.csv")).notes?.[0]).toMatch(
    /Row 4 has more cells/,
  );
});

test.each([
  ["all", "Curve", "Curve"],
  ["none", "", ""],
] as const)("served Markdown loses its embedded files, with images %s", async (images, inline, referred) => {
  const data = `data:image/png;base64,${"iVBORw0K".repeat(1000)}`;
  const text = `A ![Curve](${data} "t") B ![Curve][One] C <img src="${data}"> [kept][two]\n\n[one]: <${data}>`;
  const input = { bytes: Buffer.from(text), url: "https://example.org/a.md" };
  expect((await extractDocument(input, { images })).markdown.trim()).toBe(
    `A ${inline} B ${referred} C <img> [kept][two]`,
  );
});

test.each([
  ["text/html", (link: string) => article("Links", link.replace(/\[(.*?)\]\((.*?)\)/g, '<a href="$2">$1</a>'))],
  ["text/markdown", String],
])("relative links do not multiply a long address: %s", async (type, page) => {
  const links = `${PROSE} [here](#a) [there](b) `.repeat(50);
  const { markdown } = await convert(page(links), `https://example.org/${"x".repeat(15_000)}/`, type);
  expect(markdown).toContain("there");
  expect(markdown.length).toBeLessThan(links.length * 3);
});

test("a web archive gives its page, in the page's own encoding and against its own address", async () => {
  const page = encode(`<meta charset="gbk">${article("渡轮", `码头启用。${PROSE} <a href="b">more</a>`)}`, "gbk");
  const quoted = [...page].map((byte) => `=${byte.toString(16).toUpperCase()}`).join("=\r\n");
  const head = 'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\tboundary="--B"\r\n\r\n';
  const part =
    "----B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Location: https://a.example/a/";
  const read = await convert(`${head}${part}\r\n\r\n${quoted}\r\n----B--`, "file:///saved.doc");
  expect(read.markdown).toContain(`码头启用。${PROSE} [more](https://a.example/a/b)`);
  expect([read.partial, (await convert(`${head}${part}\r\n\r\n${quoted}`)).partial]).toEqual([false, true]);
});

test("a notebook gives its prose, code and results, without its pictures", async () => {
  const outputs = [{ text: ["4\n"] }, { data: { "image/png": "iVBOR" } }, { ename: "KeyError", evalue: "'x'" }];
  const cells = [
    { cell_type: "markdown", source: ["# Sums\n", "Two and two."] },
    { cell_type: "code", source: "# add\nprint(2 + 2)", outputs },
  ];
  expect(
    await convert(JSON.stringify({ cells, metadata: { language_info: { name: "python" } }, nbformat: 4 })),
  ).toMatchObject({
    title: "Sums",
    markdown:
      "# Sums\nTwo and two.\n\n````python\n# add\nprint(2 + 2)\n````\n\n````output\n4\n````\n\n(The output is a picture.)\n\n````output\nKeyError: 'x'\n````",
  });
});

test("a heading over values that hold the delimiter may be a title, and a note says so", async () => {
  expect((await convert("Name\nSmith,John\nDoe,Jane\n", "file:///a.csv")).notes?.[0]).toContain("single column");
});

test("JSON that breaks off is partial", async () => {
  expect(await convert('{"a":[1,2,{"b":"x', "file:///a.json")).toMatchObject({ partial: true });
  expect((await convert('{"a":[1,2,],}\n// saved', "file:///a.json")).partial).toBeUndefined();
});

test("a CSV cell cannot break its row, and an unclosed quote is reported", async () => {
  expect((await convert('a,b\n"x|y","1\n2"', "file:///a.csv")).markdown).toContain("| x\\|y | 1<br>2 |");
  expect((await convert('a,b\n"x,z,1\ny,2', "file:///a.csv")).notes?.[0]).toMatch(/Row 2 .* quote/);
});

test("RSS gives each entry's link, date and full text", async () => {
  const rss = `<?xml version="1.0"?><rss><channel><title>Port news</title><item><title>A &amp; B</title><link>/a</link>
    <pubDate>Tue, 01 Dec 2026 12:00:00 GMT</pubDate><description>Teaser</description>
    <content:encoded><![CDATA[<p>Full <b>text</b></p>]]></content:encoded></item></channel></rss>`;
  expect(await convert(rss, undefined, "text/xml")).toMatchObject({
    title: "Port news",
    markdown: "# Port news\n\n## A & B\n\nhttps://example.org/a · 2026-12-01\n\nFull **text**",
    partial: false,
  });
  expect((await convert(rss.slice(0, -20))).partial).toBe(true);
});

test("Atom takes the alternate link, the author and XHTML content", async () => {
  const { markdown } =
    await convert(`<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title><entry><title>One</title>
    <link rel="replies" href="/c"/><link href="/one"/><author><name>Port office</name></author>
    <content type="xhtml"><div><p>Body <em>here</em></p></div></content></entry></feed>`);
  expect(markdown).toMatch(/## One\n\nhttps:\/\/example.org\/one · Port office\n\nBody [*_]here[*_]/);
});

test("Markdown gives up its front matter and gets absolute links, outside code", async () => {
  const page = '---\ntitle: "Guide"\n---\n\nSee [setup](../setup) and `[a](b)`.\n\n```\n[c](d)\n```\n';
  expect(await convert(page, "https://example.org/docs/a/", "text/markdown")).toMatchObject({
    title: "Guide",
    markdown: "See [setup](https://example.org/docs/setup) and `[a](b)`.\n\n```\n[c](d)\n```\n",
  });
});

test("source code is fenced, and so is HTML from a repository", async () => {
  expect((await convert("# note\nx = 1\n", "https://example.org/a.py", "text/plain")).markdown).toBe(
    "````py\n# note\nx = 1\n````",
  );
  expect((await convert(article(), "https://raw.githubusercontent.com/o/r/main/a.html")).markdown).toContain(
    "<article>",
  );
});

test("tag characters and terminal escapes are dropped from plain text, and counted", async () => {
  expect(await convert("Plain\u{e0041}\u{e0042} \x1b[31mtext")).toMatchObject({
    markdown: "Plain text",
    hidden_chars: 2,
  });
});

test.each([
  ["\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "needs_ocr"],
  ["PK\x03\x04\0\0\0\0word/document.xml", "needs_conversion"],
  ["PK\x03\x04\0\0\0\0src/main.c", "unsupported"],
  ["%PDF-1.4\n1 0 obj", "bad_reply"],
])("binary data is named, never shown: %j", async (bytes, kind) => {
  await expect(convert(Buffer.from(bytes, "latin1"))).rejects.toMatchObject({ kind });
});

test("any bytes under any label give text or a clear failure", async () => {
  const start = fc.constantFrom("", "<html>", "<rss>", "{", '"a,', "---\n", "\xff\xfe");
  const type = fc.constantFrom(undefined, "text/html; charset=big5", "text/csv", "application/json", "text/markdown");
  const rest = fc.oneof(fc.uint8Array(), fc.string({ unit: "grapheme" }));
  await fc.assert(
    fc.asyncProperty(start, rest, type, async (head, tail, contentType) => {
      const result = await convert(
        Buffer.concat([Buffer.from(head, "latin1"), Buffer.from(tail)]),
        undefined,
        contentType,
      ).catch((error) => error);
      expect(result instanceof Failure || typeof result.markdown === "string").toBe(true);
    }),
    seeded(300),
  );
});

test.each([
  [
    "Region;2024;;2025;\n;Buses;Trams;Buses;Trams\nNorth;1;2;3;4",
    "| Region | 2024 / Buses | 2024 / Trams | 2025 / Buses |",
  ],
  ["Fleet\n,Sold,,Back,\n,Q1,Q2,Q1,Q2\nNorth,1,2,3,4", "| Sold / Q1 | Sold / Q2 | Back / Q1 | Back / Q2 |"],
  ["Region,Shop,2024,\n,,Sold,Back\nNorth,Mill,1,2", "| Region | Shop | 2024 / Sold | 2024 / Back |"],
  ["id,name,\n,Al,late\n2,Bo,early", "|  | Al | late |"],
])("the header rows of a CSV file are joined, and no row of data: %j", async (text, line) => {
  expect((await convert(text, "file:///a.csv")).markdown).toContain(line);
});
