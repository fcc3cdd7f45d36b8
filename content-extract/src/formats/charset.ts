import { isAscii, isUtf8 } from "node:buffer";

const SAMPLE_BYTES = 64_000;
const PRESCAN_BYTES = 16_000;

/**
 * The byte pairs of each double-byte encoding's punctuation and everyday characters. One's bytes are often valid in
 * another, but there they spell rare characters. The detector alone needs longer texts to tell them apart.
 */
const EVERYDAY_PAIRS: Readonly<Record<string, RegExp>> = {
  gb18030: /^[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]$/,
  big5: /^[\xa1-\xc6][\x40-\x7e\xa1-\xfe]$/,
  shift_jis: /^[\x81-\x83\x88-\x98][\x40-\xfc]$/,
  "euc-jp": /^[\xa1\xa3-\xa5\xb0-\xcf][\xa1-\xfe]$/,
  "euc-kr": /^[\xa1\xa3\xb0-\xc8][\xa1-\xfe]$/,
};
const LEAST_EVERYDAY_SHARE = 0.8;

/** The text of a page or file in any encoding, declared rightly, wrongly or not at all. Empty for binary data. */
export async function decodeText(bytes: Buffer, contentType: string): Promise<string> {
  const wide = utf16Of(bytes);
  const start = wide ? decode(wide, bytes.subarray(0, 2048)) : bytes.toString("latin1", 0, 2048);
  if (isBinary(start)) return "";
  return decode(wide ?? (await encodingOf(bytes, contentType)), bytes);
}

function isBinary(start: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it counts
  const controls = start.match(/[\x00-\x08\x0e-\x19\x1c-\x1f]/g)?.length ?? 0;
  return start.startsWith("%PDF-") || controls > Math.max(2, start.length / 50);
}

function utf16Of([a, b, c, d]: Buffer): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? "utf-16be" : undefined;
}

function decode(encoding: string, bytes: Uint8Array): string {
  // Without `stream`, Node 20 reads windows-1252 as Latin-1.
  return new TextDecoder(encoding).decode(bytes, { stream: encoding === "windows-1252" });
}

async function encodingOf(bytes: Buffer, contentType: string): Promise<string> {
  if (isAscii(bytes)) return bytes.includes("\x1b$B") ? "iso-2022-jp" : "utf-8";
  // Other encodings are hardly ever valid UTF-8 by chance, while pages saved as UTF-8 often keep an old declaration.
  if (isUtf8(bytes)) return "utf-8";
  const sample = sampleOf(bytes);
  if (isDamagedUtf8(sample)) return "utf-8";

  const declared = declaredEncodings(bytes, contentType);
  const doubleByte = likelyDoubleByte(sample, declared.length > 0);
  const agreed = declared.find((encoding) => doubleByte.includes(encoding));
  if (agreed) return agreed;
  if (doubleByte.length === 1 && doubleByte[0]) return doubleByte[0];
  const detected = await detect(sample);
  if (doubleByte[0]) return detected.find((encoding) => doubleByte.includes(encoding)) ?? doubleByte[0];

  const possible = (encoding: string): boolean => damageIn(decode(encoding, sample)) < 0.02;
  // Servers say Latin-1 by default, whatever they send.
  const trusted = declared.filter((encoding) => encoding !== "windows-1252").find(possible);
  const latin = !/[\x80-\xff]{4}/.test(sample.toString("latin1"));
  if (trusted || (latin && (declared.length > 0 || sample.length < 200))) return trusted ?? "windows-1252";
  return detected.filter((encoding) => !(latin && encoding in EVERYDAY_PAIRS)).find(possible) ?? "windows-1252";
}

/** The text around the first bytes that are not ASCII, without the markup that would drown it. */
function sampleOf(bytes: Buffer): Buffer {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const pieces = bytes.toString("latin1", Math.max(0, first - 100), first + SAMPLE_BYTES).split(/[<>\n]/);
  return Buffer.from(pieces.filter((piece) => /[\x80-\xff]/.test(piece)).join(" "), "latin1");
}

/** The share of a text's non-ASCII characters that could not be decoded. */
function damageIn(text: string): number {
  const foreign = text.replace(/[\t-~]+/g, "");
  return (foreign.slice(0, -1).match(/\ufffd/g)?.length ?? 0) / Math.max(1, foreign.length);
}

function isDamagedUtf8(sample: Buffer): boolean {
  const text = sample.toString();
  return /[^\t-~\ufffd]/.test(text) && damageIn(text) < 0.2;
}

function knownEncoding(label: string | undefined): string[] {
  try {
    const { encoding } = new TextDecoder(label);
    // Node's gbk lacks characters that pages so labelled do use.
    return encoding.startsWith("utf-") ? [] : [encoding === "gbk" ? "gb18030" : encoding];
  } catch {
    return [];
  }
}

/** The document's own word first: its author knew more than the server's. */
function declaredEncodings(bytes: Buffer, contentType: string): string[] {
  const head = bytes.toString("latin1", 0, PRESCAN_BYTES);
  const own = /<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,50}?encoding)\s?=\s?["']?([\w-]+)/i.exec(head)?.[1];
  return [own, /charset\s?=\s?["']?([\w-]+)/i.exec(contentType)?.[1]].flatMap(knownEncoding);
}

/** The double-byte encodings in which the sample reads best, if it reads well in any. */
function likelyDoubleByte(sample: Buffer, againstDeclaration: boolean): string[] {
  const pairs = sample.toString("latin1").match(/[\x80-\xff].?/gs) ?? [];
  // An accented letter or a curly quote before a plain letter can pass for one pair.
  const enough = pairs.length >= (againstDeclaration ? 4 : 2) && pairs.some((pair) => pair.charCodeAt(1) > 0x7f);
  if (!enough) return [];
  const shares = Object.entries(EVERYDAY_PAIRS).map(([encoding, everyday]) => ({
    encoding,
    share: pairs.filter((pair) => everyday.test(pair)).length / pairs.length,
  }));
  // Korean's pairs are a part of Chinese's, and a Chinese text does not keep to that part for long.
  if (pairs.length >= 25 && shares.some(({ encoding, share }) => encoding === "euc-kr" && share === 1))
    return ["euc-kr"];
  const least = Math.max(LEAST_EVERYDAY_SHARE, ...shares.map(({ share }) => share - 0.05));
  return shares.filter(({ share }) => share >= least).map(({ encoding }) => encoding);
}

async function detect(sample: Buffer): Promise<string[]> {
  const { analyse } = await import("chardet");
  return analyse(sample).flatMap(({ name }) => knownEncoding(name));
}
