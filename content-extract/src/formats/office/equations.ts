import { DomUtils, parseDocument } from "htmlparser2";

type Node = ReturnType<typeof parseDocument>["children"][number];

function latexIn(node: Node): string {
  if (!("attribs" in node)) return "";
  const named = (name: string): Node[] =>
    node.children.filter((child) => "attribs" in child && child.name === `m:${name}`);
  const part = (name: string, between = ""): string => named(name).map(latexIn).join(between);
  const setting = (name: string): string | undefined =>
    DomUtils.findOne((child) => child.name === `m:${name}`, named(`${node.name.slice(2)}Pr`))?.attribs["m:val"];
  const script = (mark: string, name: string): string => (part(name) ? `${mark}{${part(name)}}` : "");
  const scripts = (): string => script("_", "sub") + script("^", "sup");
  switch (node.name.slice(2)) {
    case "t":
      return DomUtils.textContent(node);
    case "f":
      return `\\frac{${part("num")}}{${part("den")}}`;
    case "sSub":
    case "sSup":
    case "sSubSup":
      return part("e") + scripts();
    case "sPre":
      return `{}${scripts()}${part("e")}`;
    case "rad":
      return `\\sqrt${part("deg") && `[${part("deg")}]`}{${part("e")}}`;
    case "nary":
      return `${setting("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "d":
      return `${setting("begChr") ?? "("}${part("e", setting("sepChr") ?? "|")}${setting("endChr") ?? ")"}`;
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
      return part("e") + script("_", "lim");
    case "limUpp":
      return part("e") + script("^", "lim");
    case "acc":
      return part("e") + (setting("chr") ?? "\u0302");
    case "bar":
      return `\\overline{${part("e")}}`;
    case "m":
      return `\\begin{matrix}${part("mr", " \\\\ ")}\\end{matrix}`;
    case "mr":
      return part("e", " & ");
    case "eqArr":
      return part("e", " \\\\ ");
    case "oMathPara":
      return part("oMath", " \\\\ ");
    default:
      return node.children.map(latexIn).join("");
  }
}

/** One of Word's equations, as LaTeX that can stand in a table's cell. */
export function latexOf(xml: string): string {
  const latex = parseDocument(xml, { xmlMode: true }).children.map(latexIn).join("");
  return latex.replaceAll("|", "\\vert ").replace(/\s+/g, " ").trim();
}
