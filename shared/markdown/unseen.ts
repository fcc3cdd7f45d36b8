// Parts for the pattern of a scanner that passes over markup in the same single pass in which it finds words.

/** A link's target, a page marker, and the tags that we write. */
export const UNSEEN = String.raw`\]\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}\)|<!-- page \d+ -->|<br>|<\/?su[bp]>`;
/** An image up to its target. */
export const IMAGE_START = String.raw`!\[[^[\]]{0,300}(?=\]\()`;
export const ITEM_NUMBER = String.raw`^ *\d{1,3}[.)](?= )`;
