import type { Page } from "playwright-core";
import * as z from "zod/mini";
import { inline } from "../../../../shared/output/markdown.ts";

const AriaNode = z.looseObject({
  role: z.string(),
  name: z.optional(z.string()),
  text: z.optional(z.string()),
  ref: z.optional(z.string()),
  url: z.optional(z.string()),
  baseURI: z.optional(z.string()),
  placeholder: z.optional(z.string()),
  cursor: z.optional(z.string()),
  children: z.optional(z.array(z.unknown())),
});
type AriaNode = z.infer<typeof AriaNode>;

const STATES = ["checked", "selected", "pressed", "expanded", "disabled", "required", "invalid", "level"];
const CONTROLS =
  /^(?:link|button|textbox|searchbox|checkbox|radio|combobox|listbox|option|menuitem\w*|slider|spinbutton|switch|tab|treeitem)$/;
/** Roles that only wrap what is inside them. */
const WRAPPERS = /^(?:generic|paragraph|group|rowgroup|list|listitem|none|presentation|strong|emphasis|img|image)$/;
const MAX_NAME_WEIGHT = 120;
const MAX_TEXT_WEIGHT = 200;
const MAX_INDENT = 8;

export async function outlineOf(tab: Page, signal: AbortSignal): Promise<string[]> {
  const tree = await tab.ariaSnapshotJSON({ mode: "ai", signal });
  return outlineLines(tree, { base: tab.url(), secrets: await passwordsIn(tab) });
}

/** The accessibility tree holds what a user typed into a password field. */
async function passwordsIn(tab: Page): Promise<string[]> {
  const values = tab.frames().map((frame) =>
    frame
      .locator("input[type=password]")
      .evaluateAll((fields: HTMLInputElement[]) => fields.map(({ value }) => value))
      // A frame that has gone is in no outline.
      .catch(() => []),
  );
  return (await Promise.all(values)).flat();
}

/** One line an element. Only what can be acted on keeps its reference, and bare wrappers give way to their content. */
export function outlineLines(tree: unknown, page: { base: string; secrets: readonly string[] }): string[] {
  const secrets = new Set(page.secrets.map((secret) => inline(secret)));
  const lines: string[] = [];
  const pending = nodesOf([tree].flat())
    .map((node) => ({ node, depth: 0, base: page.base }))
    .reverse();
  for (let item = pending.pop(); item; item = pending.pop()) {
    const { node, depth, base } = item;
    const children = nodesOf(node.children ?? []);
    const cells = node.role === "row" && children.every(isPlainCell) ? children.splice(0) : [];
    const masked = node.role === "textbox" && node.text && secrets.has(inline(node.text));
    const row = cells.length > 0 && { name: undefined, text: cells.map(({ name, text }) => name ?? text).join(" | ") };
    const url = node.url && URL.canParse(node.url, base) ? shortened(new URL(node.url, base), page.base) : undefined;
    const line = describe({ ...node, url, ...row, ...(masked && { text: "(hidden)" }) });
    if (line) lines.push(`${"  ".repeat(Math.min(depth, MAX_INDENT))}${line}`);
    for (const child of children.reverse()) {
      pending.push({ node: child, depth: depth + (line ? 1 : 0), base: node.baseURI ?? base });
    }
  }
  return lines;
}

/** Without a label's text where it only repeats the name of the field beside it. */
function nodesOf(raw: readonly unknown[]): AriaNode[] {
  const nodes = raw.flatMap(
    (item) => AriaNode.safeParse(typeof item === "string" ? { role: "text", text: item } : item).data ?? [],
  );
  const isLabel = ({ role, text }: AriaNode, index: number): boolean =>
    role === "text" && (nodes[index + 1]?.name === text || nodes[index - 1]?.name === text);
  return nodes.filter((node, index) => !isLabel(node, index));
}

function isPlainCell({ children, cursor }: AriaNode): boolean {
  return !children && cursor !== "pointer";
}

function shortened(url: URL, pageUrl: string): string {
  return pageUrl.startsWith(`${url.origin}/`) ? url.pathname + url.search + url.hash : url.href;
}

function describe(node: AriaNode): string | undefined {
  const actionable = node.ref && (CONTROLS.test(node.role) || node.cursor === "pointer");
  const wrapper = !actionable && WRAPPERS.test(node.role) && !node.name;
  const text = node.text && inline(node.text, MAX_TEXT_WEIGHT);
  if (wrapper || node.role === "text") return text ? `text: ${text}` : undefined;
  const name = node.name || node.placeholder;
  const words = [
    inline(node.role, 30),
    name && JSON.stringify(inline(name, MAX_NAME_WEIGHT)),
    actionable && `[ref=${inline(node.ref ?? "", 20)}]`,
    ...STATES.map((state) => {
      const value = node[state];
      return value && (value === true ? `[${state}]` : `[${state}=${inline(String(value), 20)}]`);
    }),
    node.url && `→ ${inline(node.url, MAX_NAME_WEIGHT)}`,
  ];
  return `${words.filter(Boolean).join(" ")}${text ? `: ${text}` : ""}`;
}
