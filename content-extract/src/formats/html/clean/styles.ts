import { type Element, findAll, textOf } from "../tree.ts";

// Two things that a style sheet says change the meaning of a text: that it is struck out, and how a list counts.

const STRUCK_CLASS = /(?:^|\s)(?:(?:text-decoration-|text-|a-text-)?(?:line-through|strike(?:-?through)?))(?:\s|$)/;
const STRUCK_STYLE = /text-decoration(?:-line)?\s*:[^;]{0,60}line-through/i;
const LIST_STYLE = /list-style(?:-type)?\s*:([^;]{0,80})/i;
const NUMBERING = /(lower|upper)-?(alpha|latin|roman)|cjk-ideographic|chinese-informal/i;
const TELLING =
  /line-through|(?:lower|upper)-(?:alpha|latin|roman)|cjk-ideographic|(?<=list-style(?:-type)?: ?)decimal/g;
/** Tags, classes and ids, one inside another. A rule for a state, such as `:hover`, does not hold at rest. */
const PLAIN_SELECTOR = /^[\w.#> -]{1,200}$/;
const MAX_RULES_A_NAME = 10;
const MAX_STEPS = 6;
// These keep the work in proportion to the page, whatever its style sheets hold.
const MAX_RULES = 500;
const MAX_COMPARISONS = 200_000;

/** One element of a selector. */
interface Step {
  /** Its tag, `.class` and `#id`. */
  names: string[];
  isParent: boolean;
}

interface Rule {
  /** From the styled element outwards. */
  steps: Step[];
  declarations: string;
}

export interface Rules {
  /** By one name of the element that they style. */
  byName: ReadonlyMap<string, Rule[]>;
  /** How often an ancestor has been compared with a step. */
  comparisons: number;
}

function stepsOf(selector: string): Step[] {
  const steps = Array.from(selector.matchAll(/([^\s>]+)\s*(>?)/g), ([, names = "", mark]) => ({
    names: names.split(/(?=[.#])/),
    isParent: mark === ">",
  }));
  return steps.reverse();
}

/** The page's own rules that strike text out or letter a list, the last one first. */
export function readRules(root: Element): Rules {
  const rules = new Map<string, Rule[]>();
  let seen = 0;
  for (const sheet of findAll(root, ({ tag }) => tag === "style").map(textOf)) {
    for (const { index } of sheet.matchAll(TELLING)) {
      if (++seen > MAX_RULES) break;
      const text = sheet.slice(Math.max(0, index - 500), index + 20);
      const [selectors = "", declarations = ""] = text
        .slice(0, -20)
        .split(/[{}]|\*\//)
        .slice(-2);
      for (const selector of selectors.split(",")) {
        const steps = PLAIN_SELECTOR.test(selector.trim()) ? stepsOf(selector) : [];
        const name = steps[0]?.names.at(-1);
        if (!name || steps.length > MAX_STEPS) continue;
        const rule = { steps, declarations: declarations + text.slice(-20).split("}")[0] };
        rules.set(name, [rule, ...(rules.get(name) ?? [])].slice(0, MAX_RULES_A_NAME));
      }
    }
  }
  return { byName: rules, comparisons: 0 };
}

function namesOf({ tag, attrs: { id, class: classes } }: Element): string[] {
  return [...(id ? [`#${id}`] : []), ...(classes?.split(/\s+/, 20).map((name) => `.${name}`) ?? []), tag];
}

const hasAll = (own: string[], names: string[]): boolean => names.every((name) => own.includes(name));

/** Each step takes the nearest ancestor that fits, and never tries another. */
function matches({ steps }: Rule, path: readonly Element[], rules: Rules): boolean {
  let end = path.length;
  return steps.every(({ names, isParent }, step) => {
    const start = step === 0 || isParent ? Math.max(0, end - 1) : Math.max(0, end - 20);
    if (step > 0) rules.comparisons += end - start;
    if (step > 0 && rules.comparisons > MAX_COMPARISONS) return false;
    const at = path.slice(start, end).findLastIndex((node) => hasAll(namesOf(node), names));
    end = start + at;
    return at >= 0;
  });
}

/** Marks the last element of `path` as struck, or gives it a list's `type`. */
export function applyStyles(node: Element, path: readonly Element[], rules: Rules): void {
  const { tag, attrs } = node;
  const { class: classes = "", style: own = "" } = attrs;
  const ruled = rules.byName.size > 0 ? namesOf(node).flatMap((name) => rules.byName.get(name) ?? []) : [];
  if (!classes && !own && ruled.length === 0) return;
  const holding = ruled.filter((rule) => matches(rule, path, rules)).sort((a, b) => b.steps.length - a.steps.length);
  const style = [own, ...holding.map(({ declarations }) => declarations)].join(";");
  if (STRUCK_STYLE.test(style) || STRUCK_CLASS.test(classes) || attrs["data-a-strike"] === "true") attrs.isStruck = "";
  if (tag !== "ol" && tag !== "ul" && tag !== "li") return;
  const [named, letterCase, kind] = NUMBERING.exec(`${LIST_STYLE.exec(style)?.[1]} ${classes}`.toLowerCase()) ?? [];
  const first = kind === "roman" ? "i" : kind ? "a" : "一";
  if (named) attrs.type = letterCase === "upper" ? first.toUpperCase() : first;
}
