export interface TextCounts {
  /** Characters other than spaces. One CJK character says as much as about three letters, and counts as three. */
  chars: number;
  cjkChars: number;
  linkChars: number;
  strongChars: number;
  emphasisChars: number;
  /** Unlinked characters in blocks long enough to be running text. */
  proseChars: number;
  digits: number;
  capitals: number;
  commas: number;
  stops: number;
  links: number;
  /** Blocks that hold a date, and blocks that link to a person: what the posts of a discussion have in common. */
  datelines: number;
  profileLinks: number;
  /** Headings that are links, as those of teasers are. */
  linkedHeadings: number;
  blocks: number;
}

export function noCounts(): TextCounts {
  return {
    chars: 0,
    cjkChars: 0,
    linkChars: 0,
    strongChars: 0,
    emphasisChars: 0,
    proseChars: 0,
    digits: 0,
    capitals: 0,
    commas: 0,
    stops: 0,
    links: 0,
    datelines: 0,
    profileLinks: 0,
    linkedHeadings: 0,
    blocks: 0,
  };
}

export function addCounts(total: TextCounts, part: TextCounts): void {
  total.chars += part.chars;
  total.cjkChars += part.cjkChars;
  total.linkChars += part.linkChars;
  total.strongChars += part.strongChars;
  total.emphasisChars += part.emphasisChars;
  total.proseChars += part.proseChars;
  total.digits += part.digits;
  total.capitals += part.capitals;
  total.commas += part.commas;
  total.stops += part.stops;
  total.links += part.links;
  total.datelines += part.datelines;
  total.profileLinks += part.profileLinks;
  total.linkedHeadings += part.linkedHeadings;
  total.blocks += part.blocks;
}

/** Adds the text to the counts and returns how much it added to `chars`. */
export function countText(text: string, counts: TextCounts): number {
  const before = counts.chars;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const code = text.charCodeAt(at);
    if (code <= 0x20 || code === 0xa0 || code === 0x3000 || (code >= 0x2000 && code <= 0x200f)) continue;
    counts.chars++;
    if (code >= 0x61 && code <= 0x7a) continue;
    if (code >= 0x41 && code <= 0x5a) counts.capitals++;
    else if (code >= 0x30 && code <= 0x39) counts.digits++;
    else if (code >= 0x3040 && code <= 0xd7af) {
      counts.chars += 2;
      counts.cjkChars += 3;
    } else if (",，、،;；".includes(character)) counts.commas++;
    else if (".!?。！？।؟".includes(character)) counts.stops++;
  }
  return counts.chars - before;
}

/** A ratio that is 0 when there is nothing to divide by. */
export function share(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}
