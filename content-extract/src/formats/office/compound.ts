// The little that is needed of Office's binary formats, by [MS-DOC] and [MS-PPT].
import CFB from "cfb";
import { decode } from "../../../../shared/text/decode.ts";
import { type Additions, addRunning } from "./additions.ts";
import { type OfficeBlock, wordsOf } from "./document-tree.ts";
import type { Sections } from "./sections.ts";

export type Streams = (name: string) => Buffer | undefined;

export function openCompound(file: Buffer): Streams {
  const container = CFB.read(file, { type: "buffer" });
  return (name) => {
    const content = CFB.find(container, `/${name}`)?.content;
    return content && Buffer.from(content);
  };
}

export const textOf = (bytes: Buffer, isWide: boolean): string =>
  decode(bytes, "", isWide ? "utf-16le" : "latin1").text;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are Word's marks
const FIELD = /\x13([^\x13-\x15]*)(?:\x14([^\x13\x15]*))?\x15/g;

export function prepareOldWord(streams: Streams, { comments, notes, headers }: Additions): void {
  const main = streams("WordDocument");
  const table = main && streams(main.readUInt16LE(0x0a) & 0x200 ? "1Table" : "0Table");
  if (!main || !table) return;
  // These are the marks of deleted text and of raised text. anydoc takes both for plain text.
  const hasMark = (hex: string): boolean => main.includes(hex, 0, "hex");
  const hasRevisers = main.readUInt32LE(0x236) > 22;
  if (hasRevisers && (hasMark("000801") || hasMark("000881"))) {
    notes.push(
      "The document has tracked changes, and deleted words stand beside the new ones. Save it as .docx to read it as accepted.",
    );
  }
  if (hasMark("482a01"))
    notes.push("Raised text is not marked in a .doc, so that 10⁶ reads as 106. Save it as .docx to keep it.");

  // The headers and comments follow the body and footnotes in one run of text, which is stored in pieces.
  const start = main.readUInt32LE(0x4c) + main.readUInt32LE(0x50);
  const headerChars = main.readUInt32LE(0x54);
  const end = start + headerChars + main.readUInt32LE(0x5c);
  let at = main.readUInt32LE(0x1a2);
  while (table[at] === 1) at += 3 + table.readUInt16LE(at + 1);
  const count = (table.readUInt32LE(at + 1) - 4) / 12;
  let text = "";
  for (let piece = 0; piece < count; piece++) {
    const [first, next] = [table.readUInt32LE(at + 5 + piece * 4), table.readUInt32LE(at + 9 + piece * 4)];
    const place = table.readUInt32LE(at + 11 + count * 4 + piece * 8);
    const isWide = !(place & 0x40000000);
    const offsetOf = (position: number): number =>
      isWide ? place + (position - first) * 2 : (place & 0x3fffffff) / 2 + position - first;
    if (next > start && first < end)
      text += textOf(main.subarray(offsetOf(Math.max(first, start)), offsetOf(Math.min(next, end))), isWide);
  }
  // Between these marks stand a field's code, such as PAGE, and what it last showed.
  const withoutCounters = text
    .slice(0, headerChars)
    .replace(FIELD, (_, code: string, shown = "") => (/PAGE/.test(code) ? "" : shown));
  for (const line of withoutCounters.split("\r")) addRunning(headers, line);
  for (const comment of text.slice(headerChars).split("\x05")) comments.push({ text: comment });
}

interface PptRecord {
  type: number;
  instance: number;
  data: Buffer;
  holdsRecords: boolean;
}

function* recordsOf(bytes: Buffer): Generator<PptRecord> {
  for (let at = 0; at + 8 <= bytes.length; at += 8 + bytes.readUInt32LE(at + 4)) {
    const [head, type] = [bytes.readUInt16LE(at), bytes.readUInt16LE(at + 2)];
    const data = bytes.subarray(at + 8, at + 8 + bytes.readUInt32LE(at + 4));
    // Later versions hide their records, comments among them, in what the first took for a blob.
    yield { type, instance: head >> 4, data, holdsRecords: (head & 15) === 15 || type === 5003 };
  }
}

function* allIn(records: Iterable<PptRecord>): Generator<PptRecord> {
  for (const record of records) {
    yield record;
    if (record.holdsRecords) yield* allIn(recordsOf(record.data));
  }
}

/** Each slide's records: those of its entry in the document's list, and its own. */
function slideRecords(stream: Buffer): PptRecord[][] {
  const top = [...recordsOf(stream)];
  const offsets = new Map<number, number>();
  for (const { data } of top.filter(({ type }) => type === 6002)) {
    for (let at = 0; at < data.length; at += 4) {
      const entry = data.readUInt32LE(at);
      for (let index = 0; index < entry >>> 20; index++) {
        at += 4;
        offsets.set((entry & 0xfffff) + index, data.readUInt32LE(at));
      }
    }
  }
  const list = [...allIn(top.filter(({ type }) => type === 1000).slice(-1))].find(
    ({ type, instance }) => type === 4080 && instance === 0,
  );
  const slides: PptRecord[][] = [];
  for (const record of list ? recordsOf(list.data) : []) {
    if (record.type === 1011) {
      const [own] = recordsOf(stream.subarray(offsets.get(record.data.readUInt32LE(0)) ?? stream.length));
      slides.push([...allIn(own ? [own] : [])]);
    } else slides.at(-1)?.push(record);
  }
  return slides;
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** Parts anydoc's blocks into slides, by whose words each holds. */
export function splitOldSlides(blocks: readonly OfficeBlock[], streams: Streams, { sections }: Additions): Sections {
  const unmatched = slideRecords(streams("PowerPoint Document") ?? Buffer.alloc(0)).map((records) => {
    const comments = records
      .filter(({ type }) => type === 12000)
      .map(({ data }) => {
        const [author, text = ""] = [0, 1].map((wanted) =>
          [...recordsOf(data)]
            .find(({ type, instance }) => type === 4026 && instance === wanted)
            ?.data.toString("utf16le"),
        );
        return { author, text };
      });
    sections.push({
      comments,
      hidden: records.some(({ type, data }) => type === 1017 && (data.readUInt8(10) & 4) !== 0),
    });
    return lettersOf(
      records.map(({ type, data }) => (type === 4000 || type === 4008 ? textOf(data, type === 4000) : "")).join(""),
    );
  });
  const slides: Sections = new Map([0, ...unmatched.keys(), unmatched.length].map((number) => [number, []]));
  let started = 0;
  // The bullets of slides without titles come as one list.
  const apart = (block: OfficeBlock): OfficeBlock[] =>
    block.list?.items.map((item, at) => ({
      ...block,
      list: block.list && { ...block.list, start: block.list.start + at, items: [item] },
    })) ?? [block];
  for (const whole of blocks) {
    let last: OfficeBlock | undefined;
    for (const block of apart(whole)) {
      const before = started;
      for (const words of block.blocks ? [] : wordsOf(block).map(lettersOf).filter(Boolean)) {
        const slide = unmatched.findIndex((text, index) => index >= started - 1 && text.includes(words));
        // A line that no slide nearby holds may be a field, such as a date, that a far one holds by chance.
        if (slide < 0 || unmatched.slice(started, slide).some((text) => text.length > 30)) continue;
        unmatched[slide] = unmatched[slide]?.replace(words, "") ?? "";
        started = slide + 1;
      }
      if (last?.list && started === before) last.list.items.push(...(block.list?.items ?? []));
      else {
        last = block;
        slides.get(started)?.push(block);
      }
    }
  }
  return slides;
}
