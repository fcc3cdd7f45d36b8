import { classMatches, type Element } from "../tree.ts";

export type DiffMark = "+" | "-" | "";

/** Shiki, Expressive Code, Prism, Torchlight, GitHub and their like. */
const ADDED =
  /(?:^|\s)(?:add|added|addition|ins|inserted|(?:[\w-]*(?:diff|line|code)-)(?:add|added|addition|ins|inserted|plus)(?:-line)?)(?:\s|$)/;
const REMOVED =
  /(?:^|\s)(?:remove|removed|deletion|del|deleted|(?:[\w-]*(?:diff|line|code)-)(?:remove|removed|deletion|del|deleted|minus)(?:-line)?)(?:\s|$)/;

export function changeOf(node: Element): DiffMark {
  const stated = node.attrs["data-diff"] ?? node.attrs["data-code-marker"];
  if (stated === "+" || stated === "-") return stated;
  if (node.tag === "ins" || classMatches(node, ADDED)) return "+";
  return node.tag === "del" || classMatches(node, REMOVED) ? "-" : "";
}

/** The code with a sign before each line, if the page leaves the signs to colour. `changes` go with `pieces`. */
export function withSigns(pieces: string[], changes: DiffMark[]): string | undefined {
  if (!changes.some(Boolean)) return undefined;
  let line = { before: "", after: "", signs: "" };
  const lines = [line];
  pieces.forEach((piece, at) => {
    piece.split("\n").forEach((part, breaks) => {
      if (breaks > 0) {
        line = { before: "", after: "", signs: "" };
        lines.push(line);
      }
      if (changes[at] !== "+") line.before += part;
      if (changes[at] !== "-") line.after += part;
      if (part.trim()) line.signs += changes[at];
    });
  });
  const isSigned = ({ before, after, signs }: typeof line): boolean =>
    !signs || (signs[0] === "+" ? /^\s*[+>!]/.test(after) : /^\s*(?:[-!]|< )/.test(before));
  if (lines.every(isSigned)) return undefined;
  return lines
    .flatMap(({ before, after, signs }) => {
      if (!signs) return [before && ` ${before}`];
      return [...(before.trim() ? [`-${before}`] : []), ...(after.trim() ? [`+${after}`] : [])];
    })
    .join("\n");
}
