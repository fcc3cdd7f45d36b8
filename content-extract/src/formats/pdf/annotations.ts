import { type Box, boxOf, type Matrix } from "./geometry.ts";
import { type LinkArea, MOST_ANNOTATIONS } from "./links.ts";
import type { Pdfium } from "./pdfium.ts";

/** What somebody typed, chose or ticked on the page. */
export interface FormEntry extends Box {
  text: string;
}

export interface Annotations {
  links: string[];
  linkAreas: LinkArea[];
  entries: FormEntry[];
}

const [LINK, FREE_TEXT, WIDGET] = [2, 3, 20];
const [CHECK_BOX, RADIO_BUTTON, COMBO_BOX, LIST_BOX, TEXT_FIELD] = [2, 3, 4, 5, 6];
const HIDDEN = (1 << 1) | (1 << 5);
const PASSWORD = 1 << 13;
const LONGEST_ADDRESS = 2000;

function addressOf({ api, document, text }: Pdfium, annotation: number): string | undefined {
  const action = api.FPDFLink_GetAction(api.FPDFAnnot_GetLink(annotation));
  const address = text((pointer, length) => api.FPDFAction_GetURIPath(document, action, pointer, length), "utf8");
  const isWeb = /^\s*(?:https?|mailto):/i.test(address) && address.length <= LONGEST_ADDRESS && URL.canParse(address);
  return isWeb ? new URL(address).href.replace(/\s/g, "%20") : undefined;
}

function fieldValue({ api, form, text, entry, key, out, float }: Pdfium, widget: number): string {
  // Joining or splitting files often loses the form, and keeps its fields.
  if (!form) {
    const isSecret = api.FPDFAnnot_GetNumberValue(widget, key("Ff"), out + 8) && float(2) & PASSWORD;
    const state = entry(api.FPDFAnnot_GetStringValue, widget, "AS");
    if (state) return state === "Off" ? "[ ]" : "[x]";
    return isSecret ? "" : entry(api.FPDFAnnot_GetStringValue, widget, "V");
  }
  const type = api.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === CHECK_BOX || type === RADIO_BUTTON) return api.FPDFAnnot_IsChecked(form, widget) ? "[x]" : "[ ]";
  const value = text((pointer, length) => api.FPDFAnnot_GetFormFieldValue(form, widget, pointer, length));
  if (type === TEXT_FIELD) return api.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD ? "" : value;
  if (type !== COMBO_BOX && type !== LIST_BOX) return "";
  // A choice's value may be a code for the words that the page shows.
  const chosen = Array.from({ length: api.FPDFAnnot_GetOptionCount(form, widget) }, (_, index) => index)
    .filter((index) => api.FPDFAnnot_IsOptionSelected(form, widget, index))
    .map((index) => text((pointer, length) => api.FPDFAnnot_GetOptionLabel(form, widget, index, pointer, length)));
  return chosen.join(", ") || value;
}

/** A page's links to the web, and the values of its form fields and typed notes. */
export function readAnnotations(pdf: Pdfium, page: number, toPage: Matrix): Annotations {
  const { api, out, float, entry } = pdf;
  const found: Annotations = { links: [], linkAreas: [], entries: [] };
  for (let index = 0, count = Math.min(MOST_ANNOTATIONS, api.FPDFPage_GetAnnotCount(page)); index < count; index++) {
    const annotation = api.FPDFPage_GetAnnot(page, index);
    if (!annotation) continue;
    const type = api.FPDFAnnot_GetFlags(annotation) & HIDDEN ? 0 : api.FPDFAnnot_GetSubtype(annotation);
    api.FPDFAnnot_GetRect(annotation, out);
    const box = boxOf(toPage, float(0), float(1), float(2), float(3));
    const address = type === LINK && addressOf(pdf, annotation);
    if (address) {
      if (found.links.at(-1) !== address) found.links.push(address);
      found.linkAreas.push({ ...box, link: found.links.length - 1 });
    }
    const typed = type === FREE_TEXT ? entry(api.FPDFAnnot_GetStringValue, annotation, "Contents") : "";
    const text = type === WIDGET ? fieldValue(pdf, annotation) : typed;
    if (text.trim()) found.entries.push({ ...box, text });
    api.FPDFPage_CloseAnnot(annotation);
  }
  return found;
}
