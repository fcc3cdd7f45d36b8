import fc from "fast-check";
import { expect, test } from "vitest";
import { selectPassages } from "../passages/select.ts";
import { weigh } from "../text/weight.ts";
import { seeded } from "./properties.ts";

const select = (markdown, query, budget = 400) => selectPassages(markdown, query, { budget }).map(({ text }) => text);
const filler = (count) =>
  Array.from({ length: count }, (_, index) => `Routine entry ${index} records nothing of note.`).join("\n\n");

test("finds the answer on one page of a thousand, without the page marker", () => {
  const pages = Array.from({ length: 1000 }, (_, index) => {
    const text = index === 142 ? "The coolant valve opens at 73 degrees." : filler(5);
    return `<!-- page ${index + 1} -->\n${text}`;
  });
  expect(select(pages.join("\n"), "When does the coolant valve open?")).toEqual([
    "The coolant valve opens at 73 degrees.",
  ]);
  expect(select(pages.join("\n"), "page")).toEqual([]);
});

test.each([
  ["no term occurs", "zebra migration", 400],
  ["only function words occur", "what is the colour of zebras", 400],
  ["the query is empty", " ", 400],
  ["the budget is nothing", "routine", 0],
])("gives nothing when %s", (_, query, budget) => {
  expect(select(filler(20), query, budget)).toEqual([]);
});

test("a heading speaks for the text under it", () => {
  const markdown = `# Guide\n\n## Linux\n\nRun the installer with sudo.\n\n${filler(9)}\n\n## Windows\n\nRun the installer as administrator.`;
  expect(select(markdown, "Windows installer", 60)[0]).toContain("as administrator");
});

test("a matching heading brings its text, and does not stand alone", () => {
  const sections = Array.from(
    { length: 30 },
    (_, index) => `## Refunds in region ${index}\n\nMoney comes back within ${index} days.`,
  );
  const passages = select(sections.join("\n\n"), "refunds", 200);
  expect(passages.length).toBeGreaterThan(0);
  for (const text of passages) expect(text).toContain("Money comes back");
});

test("a short code fence comes whole, and a comment in it is no heading", () => {
  const code = "```sh\n# prepare\nmake clean\n\nmake frobnicate\n```";
  expect(select(`${filler(9)}\n\n${code}\n\n${filler(9)}`, "frobnicate")).toEqual([code]);
});

test("a row of a long table comes whole, with the header", () => {
  const rows = Array.from({ length: 300 }, (_, index) => `| part${index} | ${index * 3} |`);
  const lines = select(`| Name | Grams |\n| --- | --- |\n${rows.join("\n")}`, "part217", 200)
    .join("\n")
    .split("\n");
  expect(lines).toEqual(expect.arrayContaining(["| part217 | 651 |", "| Name | Grams |"]));
  for (const line of lines) expect(line).toMatch(/^\|.*\|$/);
});

test("finds the place within one endless paragraph", () => {
  const run = "and so on ".repeat(5000);
  expect(select(`${run}the tapir sleeps ${run}`, "tapir")[0]).toContain("tapir");
});

test.each([
  ["German", "Kosten der Versicherung", "Die Krankenversicherungen kosten viel.", "Der Zug der Bahn fährt um acht."],
  ["Spanish", "¿Cuándo se fundo la organizacion?", "Las organizaciones fueron fundadas en 1901.", "La casa se vende."],
  ["Turkish", "kitap kütüphane", "Kitaplarımızı kütüphanelerden aldık.", "Hava bugün çok güzel."],
  ["Vietnamese", "thu do Viet Nam", "Thủ đô của Việt Nam là Hà Nội.", "Hôm nay trời mưa rất lớn."],
  ["Russian", "столица Франции", "Столицей Франция выбрала Париж.", "Поезд уходит в восемь."],
  ["Greek", "πρωτεύουσα Ελλάδα", "Η ιστορία της πρωτευούσης της Ελλάδας.", "Το τρένο φεύγει νωρίς."],
  ["Arabic", "مكتبة جامعة", "افتتحت المكتبةُ بالجامعة أمس.", "يغادر القطار صباحا."],
  ["Hindi", "भारत की नदी", "भारतीय नदियों में गंगा सबसे लंबी है।", "रेल की यात्रा आठ बजे है।"],
  ["Thai", "เมืองหลวงของไทย", "กรุงเทพเป็นเมืองหลวงของประเทศไทย", "รถไฟออกเวลาแปดโมงเช้า"],
  ["Thai, by a word of two letters", "งู", "มีงูอยู่ในสวนหลังบ้าน", "รถไฟออกเวลาแปดโมงเช้า"],
  ["Turkish, with long endings", "kütüphanelerimizdeki", "Kütüphaneye gittik.", "Hava bugün çok güzel."],
  ["Japanese", "日本の首都はどこ", "東京は日本の首都です。", "電車は八時に出ます。"],
  ["Korean", "한국의 수도는", "서울은 한국에서 수도로 쓰인다.", "기차는 여덟 시에 떠난다."],
  ["Chinese", "冷却阀多少度打开", "冷却阀在七十三度时打开。", "火车八点出发。"],
])("matches other forms of the words in %s", (_, query, answer, other) => {
  const others = `${other}\n\n`.repeat(30);
  expect(select(`${others}${answer}\n\n${others}`, query, weigh(answer) + 4)).toEqual([answer]);
});

test.each([
  ["German", "Welche Stadt?", "Die Stadt heißt Ulm.", "Welche Frage kam auf?"],
  ["Spanish", "¿Cuántos puentes?", "Hay nueve puentes.", "Nadie sabe cuántos."],
  ["Russian", "Какой мост?", "Мост зовут Литейным.", "Какой хороший день."],
  ["Greek", "Ποιος ποταμός;", "Ο ποταμός Νέστος.", "Ποιος το ξέρει;"],
  ["Arabic", "متى الحرب؟", "بدأت الحرب صيفا.", "لا ندري متى."],
  ["Hindi", "कितने पुल?", "यहाँ नौ पुल हैं।", "कितने लोग आए।"],
  ["Thai", "ใครชนะ", "สมชายชนะการแข่ง", "ไม่มีใครมา"],
])("a question word is no match in %s", (_, query, answer, other) => {
  expect(select(`${other}\n\n${answer}`, query)).toEqual([answer]);
});

test("Vietnamese syllables count most where they form the query's words", () => {
  const answer = "Năm ấy trường có chín trăm học sinh theo học.";
  const others = "Sinh vật học là môn khó.\n\n".repeat(5);
  expect(select(`${others}${answer}\n\n${others}`, "học sinh", 50)).toEqual([answer]);
});

test.each([
  ["Die alte Brücke entstand im 19. Jahrhundert aus Sandstein.", "Brücke"],
  ["Этот роман написал А. Пушкин в своём имении.", "роман"],
])("an ordinal or an initial ends no sentence: %s", (sentence, query) => {
  expect(select(`${sentence} ${"Xx yy zz xx yy zz. ".repeat(20)}`, query, weigh(sentence) + 4)).toEqual([sentence]);
});

test.each([
  [
    "Chinese over English",
    "冷却阀门的温度",
    "The cooling valve opens at a temperature of 73 degrees.",
    "The train leaves at eight.",
  ],
  ["traditional Chinese over English", "圖書館幾點關門", "The library closes at nine.", "The train leaves at eight."],
  ["Chinese over a manual", "怎么给字段改名", "Use this form to rename a column.", "Use this form to drop a table."],
  ["English over Chinese", "when do libraries close", "图书馆每晚九点关闭。", "火车八点出发。"],
  ["an everyday word for a formal one", "kill it", "This terminates the worker.", "The train leaves at eight."],
  ["a verb and its particle", "logging in", "The login page has two fields.", "The train leaves at eight."],
])("finds %s", (_, query, answer, other) => {
  const others = `${other}\n\n`.repeat(30);
  expect(select(`${others}${answer}\n\n${others}`, query)[0]).toContain(answer);
});

test.each([
  ["cashflow", "Cash flows doubled over the quarter.", "The cashier stood by the overflow."],
  ["OpenIE", "We ran Open IE on each sentence.", "The shop is open late, openly."],
])("%s finds a text that writes it as two words", (query, answer, other) => {
  expect(select(`${other}\n\n${filler(9)}\n\n${answer}`, query, 45)).toEqual([answer]);
});

test("an abbreviation that the document defines stands for its long form, and the reverse", () => {
  const [short, long] = ["The TTL is ninety seconds here.", "A record's time to live can be raised."];
  const found = (opening, query) => select([opening, short, long].join(`\n\n${filler(9)}\n\n`), query).join("\n");
  const definition = "Each answer has a time to live (TTL).";
  expect(found(definition, "time to live")).toContain(short);
  expect(found(definition, "TTL")).toContain(long);
  const aside = "Each answer has a lifetime (TTL).";
  expect(found(aside, "time to live")).not.toContain(short);
  expect(found(aside, "TTL")).not.toContain(long);
});

test.each([
  ["what follows the question counts less", "Is the pump loud? Mention decimal rounding.", "pump"],
  ["but a name there does not", "Is the pump loud? Mention Decimal Rounding.", "rounding"],
])("in a long query, %s", (_, query, word) => {
  const markdown = `Decimal rounding applies.\n\n${filler(9)}\n\nThe pump is never loud in the mornings.`;
  expect(select(markdown, query)[0]).toContain(word);
});

test("several wordings are searched together", () => {
  const markdown = `The tapir sleeps by day.\n\n${filler(30)}\n\nThe okapi browses at dusk.`;
  expect(select(markdown, ["tapir", "zebra", "okapi"])).toHaveLength(2);
});

test("a sentence that comes again is quoted once", () => {
  const notice = "Refunds are paid within thirty days of the request.";
  expect(select(`${notice}\n\n${filler(3)}\n\n`.repeat(5), "refunds")).toEqual([notice]);
});

test("a few words that match come with the text that they stand over", () => {
  const markdown = `A refund is paid within thirty days, and a refund needs a receipt.\n\n${filler(9)}\n\nRefund desk\n\nIt is on the upper deck, beside the stairs.`;
  expect(select(markdown, "refund")).toContain("Refund desk\n\nIt is on the upper deck, beside the stairs.");
});

test("a colon brings its list", () => {
  const list = "Pack these for the crossing:\n\n- a coat\n- a flask\n- a map";
  expect(select(`${filler(9)}\n\n${list}\n\n${filler(9)}`, "pack for the crossing")).toEqual([list]);
});

test("passages are exact, whole-character slices that neither overlap nor pass the budget", () => {
  const part = fc.constantFrom(
    "cat ",
    "dog. ",
    "猫粮",
    "。",
    "😀",
    "𠮷",
    "é",
    "\n",
    "\r\n\r\n",
    "\n# ",
    "\n```\n",
    "\n| ",
    "\n<!-- page 2 -->\n",
    "   ",
  );
  const document = fc.array(part, { maxLength: 200, size: "max" }).map((parts) => parts.join(""));
  const property = fc.property(document, fc.integer({ min: 1, max: 300 }), (markdown, budget) => {
    const passages = selectPassages(markdown, "cat 猫粮", { budget }).sort((a, b) => a.offset - b.offset);
    expect(weigh(passages.map(({ text }) => text).join(""))).toBeLessThanOrEqual(budget);
    let end = 0;
    for (const { text, offset } of passages) {
      expect(offset).toBeGreaterThanOrEqual(end);
      end = offset + text.length;
      expect(markdown.slice(offset, end)).toBe(text);
      expect(text !== "" && text.isWellFormed()).toBe(true);
    }
  });
  fc.assert(property, seeded(400));
});
