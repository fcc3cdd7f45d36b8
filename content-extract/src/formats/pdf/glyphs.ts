import { WORD_GAP } from "./fragments.ts";
import { type Box, boxOf, heightOf, type Matrix, widthOf } from "./geometry.ts";
import { isWholeBracket, type MathsFont, mathsFontNamed, meaningOf, UNKNOWN } from "./maths/tex-fonts.ts";
import type { Pdfium } from "./pdfium.ts";

export interface Font {
  name: string;
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  maths: MathsFont | undefined;
  /** Narrow letters that were as wide as a typewriter's, less those that were not. */
  pitchVotes: number;
}

/** How a string of glyphs is set. */
export interface Setting {
  font: Font;
  size: number;
  color: number;
  /** Also by an outline around each glyph, as Chinese fonts with no bold face have. */
  bold: boolean;
  /** It does not read across the page. */
  turned: boolean;
}

/** One character, or a few that stand together. */
export interface Glyph {
  text: string;
  left: number;
  right: number;
  baseline: number;
  setting: Setting;
  /** A space stands before it. */
  spaced: boolean;
  /** In a font for mathematics, whose large signs hang below their baseline: where it is drawn. */
  ink?: Box;
  /** Its font gave it as a slanted or bold letter. */
  isStyled?: boolean;
  /** A tall bracket that no piece above or below it continues. */
  isWhole?: boolean;
}

const BOLD_NAME =
  /bold|black|heavy|demi|-medi(?:ital)?$|(?:^|[-.,_ ])(?:bd|b|sb|bi)(?:it|cn)?$|^(?:cm|sf|ec)\w*bx|^cmb\d|w[6-9]\b/i;
const PLAIN_NAME = /regular|roman|light|book|medium|italic|arial|times|helvetica|calibri|^(?:cm|sf)/i;
const ITALIC_NAME = /ital|oblique|-\w*it$|^(?:cm|sf)\w*(?:ti|sl)\d/i;
const MONOSPACE_NAME = /mono(?!type)|courier|consol|menlo|monaco|typewriter|^(?:cm|sf)\w*tt\d|nimbusmon/i;
/** Fonts of one pitch that are not for code: Chinese and Japanese ones, and the unseen text of a scan. */
const EVEN_NAME = /sim(?:sun|hei)|song|kai|ming|mincho|ms-?gothic|batang|glyphless|[^ -~]/i;
const NEVER_CODE = { monospace: false, pitchVotes: Number.NEGATIVE_INFINITY };
const PITCH_VOTES = 3;
const NARROW_LETTERS = new Set("ilt.,");
const [ITALIC_FLAG, BOLD_FLAG] = [1 << 6, 1 << 18];
const FILL_AND_STROKE = 2;
/** What PDFium makes of a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;
const DIRECTIONS_SAMPLED = 24;
const LONGEST_WORD = 200;

const isAccent = (code: number): boolean =>
  code === 0x60 || code === 0xa8 || code === 0xaf || code === 0xb4 || code === 0xb8 || (code >= 0x2c6 && code <= 0x2dd);

/** ASCII, but for the dollar sign, which may start a column. */
const isInWord = (code = 0): boolean => code > 0x20 && code < 0x7f && code !== 0x24;

export function fontNamed(fullName: string): Font {
  const name = fullName.replace(/^[A-Z]{6}\+/, "");
  const maths = mathsFontNamed(name);
  return {
    name,
    maths,
    bold: BOLD_NAME.test(name),
    italic: ITALIC_NAME.test(name),
    monospace: MONOSPACE_NAME.test(name),
    pitchVotes: 0,
    ...((maths || EVEN_NAME.test(name)) && NEVER_CODE),
  };
}

function readFont({ api, text }: Pdfium, handle: number, known: Map<string, Font>): Font {
  const name = text((pointer, length) => api.FPDFFont_GetBaseFontName(handle, pointer, length), "utf8");
  const font = known.get(name) ?? fontNamed(name);
  if (name) known.set(name, font);
  const flags = Math.max(0, api.FPDFFont_GetFlags(handle));
  // The weight is worked out from a stem's width that many producers make up, so a telling name overrules it.
  font.bold ||= (flags & BOLD_FLAG) !== 0 || (!PLAIN_NAME.test(font.name) && api.FPDFFont_GetWeight(handle) >= 600);
  font.italic ||= (flags & ITALIC_FLAG) !== 0;
  return font;
}

/** Flags and names often hide a fixed pitch, but only there are narrow letters as wide as any. */
function weighPitch({ font, size }: Setting, width: number): void {
  font.pitchVotes += width > size * 0.49 && width < size * 0.65 ? 1 : -1;
  if (Math.abs(font.pitchVotes) === PITCH_VOTES) font.monospace = font.pitchVotes > 0 || MONOSPACE_NAME.test(font.name);
}

/** From the page's own space to ours, in which most of its text reads across: wide tables are printed sideways. */
export function orientation({ api, out, float }: Pdfium, page: number, textPage: number): Matrix {
  const count = api.FPDFText_CountChars(textPage);
  const votes = [0, 0, 0, 0];
  // Counterclockwise quarter turns of the text, which the page's clockwise ones undo.
  votes[api.FPDFPage_GetRotation(page)] = DIRECTIONS_SAMPLED / 4;
  for (let sample = 0; sample < Math.min(count, DIRECTIONS_SAMPLED); sample++) {
    const index = Math.floor((count * sample) / Math.min(count, DIRECTIONS_SAMPLED));
    if (api.FPDFText_IsGenerated(textPage, index)) continue;
    api.FPDFText_GetMatrix(textPage, index, out);
    const sign = Math.sign(api.FPDFText_GetFontSize(textPage, index));
    const turns = Math.round(Math.atan2(sign * float(1), sign * float(0)) / (Math.PI / 2)) & 3;
    votes[turns] = (votes[turns] ?? 0) + 1;
  }
  api.FPDF_GetPageBoundingBox(page, out);
  const [left, top, right, bottom] = [float(0), float(1), float(2), float(3)];
  const matrices: Matrix[] = [
    [0, 1, 1, 0, -bottom, -left],
    [-1, 0, 0, 1, right, -bottom],
    [0, -1, -1, 0, top, right],
  ];
  return matrices[votes.indexOf(Math.max(...votes)) - 1] ?? [1, 0, 0, -1, -left, top];
}

/** `ascii` has one letter for each code, which is right where the code is ASCII. */
function charactersOf({ api }: Pdfium, textPage: number): { codes: Uint32Array; ascii: string; hasAccents: boolean } {
  const codes = new Uint32Array(Math.max(0, api.FPDFText_CountChars(textPage)));
  const bytes = Buffer.allocUnsafe(codes.length);
  let hasAccents = false;
  for (let index = 0; index < codes.length; index++) {
    const code = api.FPDFText_GetUnicode(textPage, index);
    codes[index] = code;
    bytes[index] = code;
    hasAccents = isAccent(code) || hasAccents;
  }
  return { codes, ascii: bytes.toString("latin1"), hasAccents };
}

/** The characters of a page in the order of drawing. `fonts` gathers what is learnt of each, by its name. */
export function readGlyphs(
  pdf: Pdfium,
  { page, textPage }: { page: number; textPage: number },
  toPage: Matrix,
  fonts: Map<string, Font>,
  { hasLinks, hasMaths }: { hasLinks: boolean; hasMaths?: boolean },
): { glyphs: Glyph[]; unmapped: number; hasMaths?: boolean } {
  const [a, b, c, d, e, f] = toPage;
  const { api, out, float, double, int } = pdf;
  const fontsOfPage = new Map<number, Font>();

  const isVertical = (object: number, index: number, size: number): boolean => {
    if ((codes[index] ?? 0) < 0x2e80) return false;
    if (api.FPDFText_GetTextObject(textPage, index + 1) !== object) return false;
    api.FPDFText_GetCharOrigin(textPage, index, out, out + 8);
    api.FPDFText_GetCharOrigin(textPage, index + 1, out + 16, out + 24);
    return Math.abs(b * (double(2) - double(0)) + d * (double(3) - double(1))) > size / 2;
  };
  const settingOf = (object: number, index: number, last: Setting | undefined): Setting => {
    const handle = api.FPDFTextObj_GetFont(object);
    const font = fontsOfPage.get(handle) ?? readFont(pdf, handle, fonts);
    fontsOfPage.set(handle, font);
    const scale = api.FPDFText_GetFontSize(textPage, index);
    api.FPDFText_GetMatrix(textPage, index, out);
    const alongX = scale * (a * float(0) + c * float(1));
    const alongY = scale * (b * float(0) + d * float(1));
    let size = Math.abs(scale * (b * float(2) + d * float(3)));
    // A Type 3 font has a scale of its own, and only its glyphs tell their size.
    if (size < 2 && api.FPDFText_GetLooseCharBox(textPage, index, out))
      size = Math.max(size, (float(1) - float(3)) * 1.3);
    const turned = Math.abs(alongY) > 0.2 * alongX || isVertical(object, index, size);
    api.FPDFPageObj_GetFillColor(object, out, out + 4, out + 8, out + 12);
    // Shades of black and dark grey are one colour.
    const color = ((int(0) >> 6) << 4) | ((int(1) >> 6) << 2) | (int(2) >> 6);
    const bold = font.bold || api.FPDFTextObj_GetTextRenderMode(object) === FILL_AND_STROKE;
    const isSame =
      last?.font === font && last.size === size && last.color === color && last.bold === bold && last.turned === turned;
    return isSame ? last : { font, size, color, bold, turned };
  };

  const { codes, ascii, hasAccents } = charactersOf(pdf, textPage);
  // Asking where a word is costs a fifth of asking for each letter, which only links, formulas and loose accents need.
  const byWord = !hasLinks && !hasMaths && !hasAccents;

  let lastOrigin = Number.NaN;
  const glyphAt = (first: number, last: number, setting: Setting, spaced: boolean): Glyph => {
    let text = "";
    if ((codes[first] ?? 0) < 0x80) text = ascii.slice(first, last + 1);
    else for (let at = first; at <= last; at++) text += String.fromCodePoint(Math.min(codes[at] ?? 0, 0x10ffff));
    if (codes[first] === LINE_END_HYPHEN && api.FPDFText_IsHyphen(textPage, first)) text = "-";
    api.FPDFText_GetCharOrigin(textPage, first, out + 16, out + 24);
    let left = a * double(2) + c * double(3) + e;
    // Characters that stand in for a string of glyphs, as InDesign's leaders do, all have its origin.
    const isStandIn = left === lastOrigin && !setting.turned;
    lastOrigin = left;
    if (isStandIn && api.FPDFText_GetLooseCharBox(textPage, first, out))
      left = Math.min(a * float(0) + c * float(1), a * float(2) + c * float(3)) + e;
    api.FPDFText_GetLooseCharBox(textPage, last, out);
    const right = Math.max(a * float(0) + c * float(1), a * float(2) + c * float(3)) + e;
    return { text, left, right, baseline: b * double(2) + d * double(3) + f, setting, spaced };
  };
  const readAsMaths = (glyph: Glyph, index: number, font: MathsFont): void => {
    const isMapped = !isUnmapped(index);
    const [meaning, isWhole] = [meaningOf(glyph.text, font, isMapped), isWholeBracket(glyph.text, font, isMapped)];
    api.FPDFText_GetCharBox(textPage, index, out, out + 8, out + 16, out + 24);
    const ink = boxOf(toPage, double(0), double(2), double(1), double(3));
    const isStroke =
      meaning === UNKNOWN && heightOf(ink) > glyph.setting.size * 0.8 && heightOf(ink) > widthOf(ink) * 10;
    Object.assign(glyph, { text: isStroke ? "|" : meaning, ink, isStyled: meaning !== glyph.text, isWhole });
  };
  const wordEnd = (first: number, object: number): number => {
    let last = first;
    while (last < first + LONGEST_WORD && isInWord(codes[last]) && isInWord(codes[last + 1])) last++;
    // An object's characters follow one another, so its last letter vouches for the word. Browsers make each an object.
    if (last === first || api.FPDFText_GetTextObject(textPage, first + 1) !== object) return first;
    if (api.FPDFText_GetTextObject(textPage, last) === object) return last;
    let own = first + 1;
    while (api.FPDFText_GetTextObject(textPage, own + 1) === object) own++;
    return own;
  };

  // Where each letter is an object, PDFium takes the second of two f's that overlap for a copy, and leaves a space.
  let places: Map<number, number> | undefined;
  const isTwinDropped = (object: number, index: number): boolean => {
    if (!api.FPDFText_IsGenerated(textPage, index + 1)) return false;
    places ??= new Map(
      Array.from({ length: api.FPDFPage_CountObjects(page) }, (_, at) => [api.FPDFPage_GetObject(page, at), at]),
    );
    const place = places.get(object) ?? Number.NaN;
    if (places.get(api.FPDFText_GetTextObject(textPage, index + 2)) !== place + 2) return false;
    api.FPDFPageObj_GetBounds(object, out, out + 4, out + 8, out + 12);
    api.FPDFPageObj_GetBounds(api.FPDFPage_GetObject(page, place + 1), out + 16, out + 20, out + 24, out + 28);
    const [width, shift] = [float(2) - float(0), float(4) - float(0)];
    return shift > width / 4 && shift < width && Math.abs(float(6) - float(4) - width) < 0.1;
  };

  // Some of TeX's brackets are where other fonts have their spaces.
  const isUnmapped = (index: number): boolean => api.FPDFText_HasUnicodeMapError(textPage, index) === 1;

  const glyphs: Glyph[] = [];
  let unmapped = 0;
  let lastObject = 0;
  let spaced = false;
  let setting: Setting | undefined;
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index] ?? 0;
    const isSpace = (code === 32 || code === 0xa0 || code === 9) && !(hasMaths && isUnmapped(index));
    const object = isSpace ? 0 : api.FPDFText_GetTextObject(textPage, index);
    spaced ||= isSpace;
    if (!object) continue;
    const isNew = object !== lastObject;
    if (isNew || !setting) setting = settingOf(object, index, setting);
    lastObject = object;
    const { font, size, turned } = setting;
    if (font.maths && !hasMaths)
      return readGlyphs(pdf, { page, textPage }, toPage, fonts, { hasLinks, hasMaths: true });
    const isWeighed = Math.abs(font.pitchVotes) >= PITCH_VOTES;
    let last = byWord && isWeighed && !turned ? wordEnd(index, object) : index;
    if (font.maths && code >= 0xd800 && code < 0xdc00) last++;
    let glyph = glyphAt(index, last, setting, spaced);
    // A table's columns may be set by the spacing of letters.
    if (last > index && !font.maths && glyph.right - glyph.left > glyph.text.length * size) {
      last = index;
      glyph = glyphAt(index, last, setting, spaced);
    }
    const before = isNew && !spaced ? glyphs[glyphs.length - 1] : undefined;
    const gap = before ? (glyph.left - before.right) / size : Number.NaN;
    glyph.spaced ||= gap > WORD_GAP;
    // Browsers draw each letter by itself. An f stays apart, since its twin may be missing.
    const isInSameWord =
      byWord && Math.abs(gap) < WORD_GAP && isInWord(code) && isInWord(codes[index - 1]) && glyph.text !== "f";
    if (before && isInSameWord && before.setting === setting && before.baseline === glyph.baseline && !turned) {
      before.text += glyph.text;
      before.right = glyph.right;
    } else glyphs.push(glyph);
    if (font.maths) readAsMaths(glyph, index, font.maths);
    else unmapped += api.FPDFText_HasUnicodeMapError(textPage, index) * glyph.text.length;
    // The Latin letters of a Chinese font all have one width too, and are no sign of code.
    if (code >= 0x3000 && code <= 0x9fff) Object.assign(font, NEVER_CODE);
    else if (!isWeighed && !turned && NARROW_LETTERS.has(glyph.text)) weighPitch(setting, glyph.right - glyph.left);
    spaced = false;
    index = last;
    if (glyph.text === "f" && codes[index + 1] === 32 && isTwinDropped(object, index)) {
      glyph.text = "ff";
      glyph.right += size * 0.25;
      index++;
    }
  }
  return { glyphs, unmapped, hasMaths };
}
