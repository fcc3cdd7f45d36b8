import { type PdfPage, textOfRow } from "./fragments.ts";
import { areaOf, sharedArea, sum } from "./geometry.ts";

const GARBLED_SHARE = 0.3;
/** The share of a page's height, at the top and at the bottom, where a scanner or a registry puts its stamp. */
const MARGIN = 0.12;
const LONGEST_STAMP = 100;
const LARGEST_STAMP = 16;
/** Fewer shapes than this on a page without text are an ornament. More may be letters drawn as outlines. */
const MANY_SHAPES = 30;
/** Most TrueType fonts number their glyphs this far below ASCII, and a font with no map gives out those numbers. */
const GLYPH_SHIFT = 29;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Mostly small letters, with the vowels of a language in the Latin script. */
function readsAsWords(text: string): boolean {
  const letters = count(text, /[a-z]/g);
  const vowels = count(text, /[aeiouy]/g) / letters;
  return letters > count(text, /\S/g) * 0.55 && vowels > 0.3 && vowels < 0.6;
}

/** Its fonts do not say which characters they draw, or say it wrongly. */
export function isGarbled({ fragments, unmapped }: PdfPage): boolean {
  const text = textOfRow(fragments).slice(0, 2000);
  const length = sum(fragments, (fragment) => fragment.text.length);
  // Old TeX fonts have no map either, but their codes are ASCII.
  if (unmapped > Math.max(length * GARBLED_SHARE, 3)) return !readsAsWords(text);
  if (count(text, /[\ue000-\uf8ff\ufffd]/g) > Math.max(text.length * GARBLED_SHARE, 3)) return true;
  const capitals = count(text, /[D-Z]/g);
  if (capitals < Math.max(12, text.length / 2) || count(text, /[AEIOU]/g) > capitals * 0.25) return false;
  const shifted = text.replace(/[!-\]]/g, (code) => String.fromCharCode(code.charCodeAt(0) + GLYPH_SHIFT));
  return readsAsWords(shifted);
}

/** What it says is in a picture or in outlines. `own` is the page without its running header and footer. */
export function isScan(own: PdfPage): boolean {
  const { width, height, fragments, pictures, shapes } = own;
  const sheet = { left: 0, top: 0, right: width, bottom: height };
  const covered = sum(pictures, (picture) => sharedArea(picture, sheet)) / areaOf(sheet);
  const body = fragments.filter(({ baseline }) => baseline > height * MARGIN && baseline < height * (1 - MARGIN));
  const length = textOfRow(fragments).length;
  const turned = textOfRow(own.turned).length;
  if (length === 0 && turned < LONGEST_STAMP) return covered > 0.05 || shapes.length > MANY_SHAPES;
  if (length + turned > LONGEST_STAMP * 3) return false;
  // Large type on a picture is a cover or a slide.
  const isSmall = fragments.every(({ size }) => size <= LARGEST_STAMP);
  if (shapes.length > MANY_SHAPES * 10) return length < shapes.length / 5;
  return isSmall && (body.length === 0 ? covered > 0.4 : covered > 0.8 && length < LONGEST_STAMP);
}

/** An XFA form keeps its content as XML for Adobe's reader, and its one page says only that. */
export function isXfaNotice({ fragments }: PdfPage): boolean {
  const text = textOfRow(fragments);
  return (
    text.length < 1500 &&
    /^Please wait\.\.\.(?:$| If this message)|^The document you are trying to load requires Adobe Reader/.test(text)
  );
}
