// What wrong decoding leaves behind: replacement and control characters, UTF-8 read as Windows-1252 (a lead byte and
// its continuation bytes), UTF-8 read as GBK (the commonest results), and the filler of Chinese Windows.
const DEBRIS =
  /[\ufffd\u0080-\u009f]|(?:[ÂÃÐÑ]|[à-ï][\u0080-\u00bfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™])[\u0080-\u00bfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]|锟斤拷|烫烫烫|屯屯屯|[锛銆鐨鏄鍦涓浜鎴鍙浠鏈閲鍏鐢绋鏂璇鎬鍒鍚澶鐩鑳杩瀹][^\s -~]?/g;
const LEAST_DEBRIS = 4;
const LEAST_SHARE = 0.25;

/** Whether a text was decoded in the wrong charset. A stray broken quotation mark does not make it so. */
export function isGarbled(text: string): boolean {
  if (!/[^\t-~]/.test(text)) return false;
  const debris = text.length - text.replace(DEBRIS, "").length;
  return debris >= LEAST_DEBRIS && debris >= text.length * LEAST_SHARE;
}
