/** A page that a fake search service finds. */
export interface SamplePage {
  url: string;
  title: string;
  snippet: string;
  /** ISO. Each fake writes it in its service's own form. */
  date?: string;
}

/** The same pages for every query, or pages by query. */
export type SamplePages = readonly SamplePage[] | ((query: string) => readonly SamplePage[]);

const ANGLES = [
  ["overview", "An overview that starts from first principles and names the main ideas"],
  ["measurements", "Benchmarks on three machines, with the scripts needed to repeat them"],
  ["field-report", "What one team learned after running it in production for a year"],
] as const;

/** Without pages of the caller's, each service finds three of its own that mention the query. */
export function pagesFor(pages: SamplePages | undefined, service: string, query: string): readonly SamplePage[] {
  if (pages) return typeof pages === "function" ? pages(query) : pages;
  return ANGLES.map(([angle, text]) => ({
    url: `https://${service}.example.org/${encodeURIComponent(query)}/${angle}`,
    title: `${query}: ${angle} (${service} sample)`,
    snippet: `${text}: ${query}.`,
  }));
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}
