import type { Page } from "playwright-core";
import * as z from "zod/mini";
import { inline } from "../../../../shared/output/markdown.ts";

const AriaNode = z.looseObject({
  role: z.string(),
  name: z.optional(z.string()),
  text: z.optional(z.string()),
  ref: z.optional(z.string()),
  url: z.optional(z.string()),
  placeholder: z.optional(z.string()),
  cursor: z.optional(z.string()),
  children: z.optional(z.array(z.unknown())),
});
type AriaNode = z.infer<typeof AriaNode>;

const STATES = ["checked", "selected", "pressed", "expanded", "disabled", "required", "invalid", "level"];
const CONTROLS =
  /^(?:link|button|textbox|searchbox|checkbox|radio|combobox|listbox|option|menuitem\w*|slider|spinbutton|switch|tab|treeitem)$/;
/** Roles that only wrap what is inside them. */
const WRAPPERS = /^(?:generic|paragraph|group|rowgroup|listitem|none|presentation|strong|emphasis|img|image)$/;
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
  const origin = URL.canParse(page.base) ? new URL(page.base).origin : "";
  const lines: string[] = [];
  const pending = [tree]
    .flat()
    .map((raw) => ({ raw, depth: 0 }))
    .reverse();
  for (let item = pending.pop(); item; item = pending.pop()) {
    const node = AriaNode.safeParse(typeof item.raw === "string" ? { role: "text", text: item.raw } : item.raw).data;
    if (!node) continue;
    const masked = node.role === "textbox" && node.text && secrets.has(inline(node.text));
    const line = describe(masked ? { ...node, text: "(hidden)" } : node, origin);
    if (line) lines.push(`${"  ".repeat(Math.min(item.depth, MAX_INDENT))}${line}`);
    const depth = item.depth + (line ? 1 : 0);
    for (const raw of node.children?.toReversed() ?? []) pending.push({ raw, depth });
  }
  return lines;
}

function describe(node: AriaNode, origin: string): string | undefined {
  const actionable = node.ref && (CONTROLS.test(node.role) || node.cursor === "pointer");
  const wrapper = !actionable && WRAPPERS.test(node.role) && !node.name;
  const text = node.text && inline(node.text, MAX_TEXT_WEIGHT);
  if (wrapper || node.role === "text") return text ? `text: ${text}` : undefined;
  const name = node.name || node.placeholder;
  const url = node.url?.startsWith(`${origin}/`) ? node.url.slice(origin.length) : node.url;
  const words = [
    inline(node.role, 30),
    name && JSON.stringify(inline(name, MAX_NAME_WEIGHT)),
    actionable && `[ref=${inline(node.ref ?? "", 20)}]`,
    ...STATES.map((state) => {
      const value = node[state];
      return value && (value === true ? `[${state}]` : `[${state}=${inline(String(value), 20)}]`);
    }),
    url && `→ ${inline(url, MAX_NAME_WEIGHT)}`,
  ];
  return `${words.filter(Boolean).join(" ")}${text ? `: ${text}` : ""}`;
}
