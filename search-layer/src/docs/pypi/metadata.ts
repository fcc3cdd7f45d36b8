import type { About } from "../copy.ts";

/** Names differ only in more than case and separators (PEP 503). */
export const normalName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

export const METADATA = /^[^/]+\.(?:dist-info\/METADATA|egg-info\/PKG-INFO)$/;

/** A distribution's METADATA: headers as in an e-mail, then its README. */
export function parseMetadata(text: string): { about: About; readme: string; isMarkdown: boolean } {
  const end = text.indexOf("\n\n");
  const head = end < 0 ? text : text.slice(0, end);
  const fields = (name: string): string[] =>
    Array.from(head.matchAll(new RegExp(`^${name}: *(.*(?:\n[ \t].*)*)`, "gim")), ([, value = ""]) => value.trim());
  const field = (name: string): string | undefined => fields(name).find((value) => value && value !== "UNKNOWN");
  const links = [...fields("Project-URL"), ...fields("Home-page").map((url) => `home, ${url}`)];
  const labelled = (label: RegExp): string[] =>
    links.flatMap((link) => (label.test(link.split(",")[0] ?? "") ? link.slice(link.indexOf(",") + 1).trim() : []));
  return {
    about: {
      name: field("Name") ?? "",
      version: field("Version") ?? "",
      description: field("Summary"),
      docs_url: [...labelled(/^doc/i), ...labelled(/^home/i)][0],
      repositories: [/source|repo|code|^github$/i, /^home/i, /issue|bug|track|change|release/i].flatMap(labelled),
    },
    readme: (end < 0 ? "" : text.slice(end).trim()) || (field("Description")?.replace(/^ {7}[ |]/gm, "") ?? ""),
    isMarkdown: /markdown/i.test(field("Description-Content-Type") ?? ""),
  };
}
