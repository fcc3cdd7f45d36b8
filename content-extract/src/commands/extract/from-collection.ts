import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { fileCollection } from "../../collections/files.ts";
import { history } from "../../collections/history.ts";
import { askCollection } from "./ask-collection.ts";
import { ASKING, argumentsOf, type ExtractInput, readOptionsOf } from "./input.ts";
import type { Batch } from "./output.ts";
import type { PileView } from "./pile.ts";

const OF_MANY: readonly string[] = ["query", "grep", "find"];
const OF_ONE = [...ASKING.filter((field) => !OF_MANY.includes(field)), "section", "pages", "picture", "diff"] as const;
/** The flags that say which documents are meant, and how they are read. */
const NAMING = [
  "file",
  "history",
  "engine",
  "links",
  "images",
  "encoding",
  "ocr",
  "ocr_language",
  "max_bytes",
  "timeout",
] as const;

/** `extract` on the history, or on several files. */
export async function extractFromCollection(ctx: Context, input: ExtractInput, view: PileView): Promise<Batch> {
  const files = [input.file ?? []].flat();
  const options = readOptionsOf(input);
  const misplaced = OF_ONE.find((field) => input[field] !== undefined && input[field] !== false);
  if (misplaced) {
    throw new Failure("usage", `--${misplaced} is for one document`, {
      hint: "Give that document alone, as --document-id. With nothing asked, this call lists them.",
    });
  }
  if (files.includes("-")) throw new Failure("usage", "Standard input is read alone", { hint: "Save it as a file." });
  if (options.rung && options.rung !== "local") {
    throw new Failure("usage", `Several files are read only on this machine, not by --engine ${options.rung}`, {
      hint: "Leave it out. To upload a file to MinerU, name it alone.",
    });
  }
  const collection = input.history ? history(ctx) : await fileCollection(ctx, files, options);
  return askCollection(ctx, collection, input, view, ["extract", ...argumentsOf(input, NAMING)]);
}
