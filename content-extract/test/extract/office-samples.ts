import { zipSync } from "fflate";

const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006";
export const SPACES = Object.entries({
  r: `${OFFICE}/relationships`,
  m: `${OFFICE}/math`,
  w: "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
  p: "http://schemas.openxmlformats.org/presentationml/2006/main",
  a: "http://schemas.openxmlformats.org/drawingml/2006/main",
})
  .map(([prefix, name]) => `xmlns:${prefix}="${name}"`)
  .join(" ");

export const zip = (parts: Record<string, string | Uint8Array>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)])));

export const rels = (...targets: [type: string, target: string][]) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
    .map(
      ([type, target], id) => `<Relationship Id="r${id}" Type="${OFFICE}/relationships/${type}" Target="${target}"/>`,
    )
    .join("")}</Relationships>`;

export const ooxml = (main: string, parts: Record<string, string | Uint8Array>) =>
  zip({ "[Content_Types].xml": "<Types/>", "_rels/.rels": rels(["officeDocument", main]), ...parts });

export const run = (text: string, style = "") =>
  `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;

export const word = (body: string, parts: Record<string, string | Uint8Array> = {}) =>
  ooxml("word/document.xml", {
    "word/document.xml": `<w:document ${SPACES}><w:body>${body}</w:body></w:document>`,
    ...parts,
  });

/** A sheet without XML is listed, but its part is missing. */
export const workbook = (...sheets: (string | undefined)[]) =>
  ooxml("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook ${SPACES}><sheets>${sheets.map((_, n) => `<sheet name="S${n}" r:id="r${n}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": rels(...sheets.map((_, n): [string, string] => ["worksheet", `s${n}.xml`])),
    ...Object.fromEntries(sheets.flatMap((xml, n) => (xml ? [[`xl/s${n}.xml`, `<worksheet>${xml}</worksheet>`]] : []))),
  });

/** Shows the picture of a Word file's first relationship, this many inches wide and half as high. */
export const drawing = (inches: number) =>
  `<w:p><w:r><w:drawing><wp:inline xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"><wp:extent cx="${inches * 914400}" cy="${inches * 457200}"/><a:graphic><a:graphicData><a:blip r:embed="r0"/></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>`;
