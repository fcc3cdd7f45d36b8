/** The text of a short piece of HTML, such as a snippet with highlights. Tags go first, so `&lt;b&gt;` stays text. */
export async function plainText(markup: string | undefined): Promise<string | undefined> {
  const text = markup?.replace(/<\/?(?:strong|b|em|i|span|mark|a|p|br)(?=[\s/>])[^<>]{0,500}>/gi, "");
  return text?.includes("&") ? (await import("entities/decode")).decodeHTML(text) : text;
}
