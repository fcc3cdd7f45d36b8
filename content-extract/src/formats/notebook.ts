import * as z from "zod/mini";
import { fenced } from "../../../shared/markdown/write.ts";
import { parseJson } from "../../../shared/net/api-reply.ts";
import { paragraphs } from "../../../shared/output/markdown.ts";
import type { Format } from "./format.ts";
import { json } from "./json.ts";
import { markdown } from "./markdown.ts";

/** A text is kept whole or as a list of its lines. */
const textOf = (value: unknown): string =>
  [value]
    .flat()
    .filter((line) => typeof line === "string")
    .join("")
    .trimEnd();

const Output = z.partial(
  z.object({ text: z.unknown(), data: z.record(z.string(), z.unknown()), ename: z.string(), evalue: z.string() }),
);
const Notebook = z.object({
  metadata: z.catch(z.optional(z.object({ language_info: z.object({ name: z.string() }) })), undefined),
  cells: z.array(z.object({ cell_type: z.string(), source: z.unknown(), outputs: z.optional(z.array(Output)) })),
});

function renderOutput({ text, data = {}, ename, evalue = "" }: z.infer<typeof Output>): string {
  // A figure's plain form is only its size.
  if (Object.keys(data).some((type) => type.startsWith("image/"))) return "(The output is a picture.)";
  const plain = ename
    ? `${ename}: ${evalue}`
    : textOf(text ?? data["text/markdown"] ?? data["text/plain"] ?? data["text/html"]);
  return plain && fenced(plain, "output");
}

export const notebook: Format = {
  name: "notebook",
  signature: ({ text }) => /^\s*\{\s*"(?:cells|metadata|nbformat)"/.test(text) && /"nbformat"\s*:\s*4/.test(text),
  extensions: ["ipynb"],
  async convert(source, options) {
    const { cells, metadata } = Notebook.safeParse(parseJson(source.text)).data ?? {};
    if (!cells) return json.convert(source, options);
    const language = /^[\w+#-]+/.exec(metadata?.language_info.name ?? "")?.[0] ?? "";
    const blocks = cells.map(({ cell_type: kind, source: lines, outputs = [] }) => {
      const text = textOf(lines);
      return kind === "markdown"
        ? text
        : paragraphs(
            text && fenced(text, kind === "code" ? language : ""),
            outputs.map(renderOutput).filter(Boolean).join("\n\n"),
          );
    });
    return markdown.convert({ ...source, text: blocks.filter(Boolean).join("\n\n") }, options);
  },
};
