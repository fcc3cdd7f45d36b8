import { fenced } from "../../../../shared/markdown/write.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Content } from "../../formats/content.ts";
import { textOf } from "./github/files.ts";
import { languageOf } from "./github/readme.ts";
import type { Repo } from "./repo-address.ts";

/** The lines of a file that `#L10-L20` names. */
export function linesOf(bytes: Buffer, repo: Repo, place: string, fragment: string): Content {
  const all = textOf(bytes).replace(/\n$/, "").split("\n");
  const asked = [...fragment.matchAll(/(?:L|-)(\d+)/g)].map(([, number]) => Math.max(1, Number(number)));
  const [first, last] = [Math.min(...asked), Math.min(all.length, Math.max(...asked))];
  const isPastEnd = first > all.length;
  const range = isPastEnd ? `all ${all.length} lines` : `lines ${first}-${last} of ${all.length}`;
  const title = inline(`${repo.owner}/${repo.repo}/${place}, ${range}`);
  const shown = isPastEnd ? all : all.slice(first - 1, last);
  const note = isPastEnd
    ? `The file has no line ${first}, so it may have changed since the link was made. This is all of it.`
    : `Only ${range} are shown. Leave out #${fragment} for the whole file.`;
  return {
    title,
    markdown: fenced(shown.join("\n"), languageOf(place)),
    anchors: [{ offset: 0, id: fragment }],
    notes: [note],
    partial: isPastEnd,
  };
}
