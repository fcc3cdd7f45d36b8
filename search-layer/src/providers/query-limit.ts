/** The query within a service's limits, cut at a word where there is one, and a notice if it was cut. */
export function withinLimit(
  query: string,
  maxCharacters: number,
  maxWords = Number.POSITIVE_INFINITY,
): { text: string; notices: string[] } {
  const words = query.split(/\s+/);
  if (query.length <= maxCharacters && words.length <= maxWords) return { text: query, notices: [] };
  const worded = words.slice(0, maxWords).join(" ");
  const space = worded.lastIndexOf(" ", maxCharacters);
  const end = worded.length > maxCharacters && space > maxCharacters / 2 ? space : maxCharacters;
  const text = worded.slice(0, end).replace(/[\ud800-\udbff]$/, "");
  return { text, notices: [`searched only the query's first ${text.length} characters`] };
}
