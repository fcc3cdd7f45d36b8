import type { Format } from "./format.ts";
import { markdown } from "./markdown.ts";

const PARTS = ["word/document", "xl/workbook", "ppt/presentation", "META-INF/manifest.xml", "META-INF/container.xml"];

export const office: Format = {
  name: "office",
  unpacks: true,
  // A package whose parts come in an unusual order is known only as a zip.
  signature: ({ fileType = "", bytes }) =>
    /^(?:cfb|rtf|epub|o[dt][tsp]|(?:do[ct]|xl[st]|pp[st]|pot)[xm])$/.test(fileType) ||
    (fileType === "zip" && PARTS.some((part) => bytes.includes(part))),
  async convert(source, options) {
    const read = await (await import("./office/read-office.ts")).readOffice(source.bytes, source.fileType);
    const styled = await markdown.convert({ ...source, text: read.markdown }, options);
    return { ...read, markdown: styled.markdown, title: read.title ?? styled.title };
  },
};
