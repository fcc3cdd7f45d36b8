/** A function, class or variable, as its module writes it. */
export interface Definition {
  name: string;
  kind: "def" | "class" | "value";
  /** Its head, without comments. */
  head: string;
  line: number;
  decorators: string[];
  docstring: string | undefined;
  members: Definition[];
}

export interface PythonModule {
  docstring: string | undefined;
  definitions: Definition[];
  /** `from` keeps its leading dots. `name` may be `*`. */
  imports: { from: string; name: string; as: string }[];
  all: string[] | undefined;
  /** Long strings by what they are assigned to, since decorators make docstrings of them. */
  templates: Map<string, string>;
}

interface Statement {
  code: string;
  indent: number;
  line: number;
  /** Sphinx's `#:` comment above or beside it. */
  comment: string;
}

const STRING = ['"', "'"]
  .flatMap((q) => [
    String.raw`${q.repeat(3)}[^${q}\\]*(?:(?:\\[^]|${q}(?!${q}${q}))[^${q}\\]*)*(?:${q.repeat(3)}|$)`,
    String.raw`${q}[^${q}\\\n]*(?:\\[^][^${q}\\\n]*)*${q}?`,
  ])
  .join("|");
const TOKEN = new RegExp(String.raw`${STRING}|#.*|[()[\]{}]|\\?\n`, "g");
const LITERAL = new RegExp(`([rR][bf]?)?(${STRING})`, "g");
const MARK = new RegExp(String.raw`${STRING}|[()[\]{},:]|(?<![=!<>])=(?!=)`, "g");
const SHORTEST_TEMPLATE = 100;

/** The logical lines: strings and brackets run over line breaks. */
function* statementsOf(text: string): Generator<Statement> {
  let [code, comment, at, depth, line, start] = ["", "", 0, 0, 1, 1];
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN)) {
    const first = token.charAt(0);
    if ("([{".includes(first)) depth++;
    else if (")]}".includes(first)) depth = Math.max(0, depth - 1);
    else if (first === "#" || first === "\\") {
      if (token.startsWith("#:")) comment += `${token.slice(3)}\n`;
      [code, at] = [code + text.slice(at, index), index + token.length];
    }
    for (let next = token.indexOf("\n"); next >= 0; next = token.indexOf("\n", next + 1)) line++;
    if (first !== "\n" || depth > 0) continue;
    const whole = code + text.slice(at, index);
    const trimmed = whole.trimStart();
    if (trimmed) yield { code: trimmed.trimEnd(), indent: whole.length - trimmed.length, line: start, comment };
    [code, comment, at, start] = ["", trimmed ? "" : comment, index + 1, line];
  }
}

/** The parts between the marks that stand outside all strings and brackets. */
export function splitAt(code: string, mark: "," | ":" | "="): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of code.matchAll(MARK)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (token === mark && depth === 0) {
      parts.push(code.slice(start, index).trim());
      start = index + 1;
    }
  }
  return [...parts, code.slice(start).trim()];
}

/** What stands before, in and after the first round brackets. */
export function aroundBrackets(code: string): [before: string, inside: string, after: string] {
  let [depth, open] = [0, -1];
  for (const { 0: token, index } of code.matchAll(MARK)) {
    if (token === "(" && depth === 0) open = index;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token) && --depth === 0 && open >= 0)
      return [code.slice(0, open), code.slice(open + 1, index), code.slice(index + 1)];
  }
  return [code, "", ""];
}

/** The values of the string literals in some code. */
export function stringsIn(code: string): string[] {
  return Array.from(code.matchAll(LITERAL), ([, raw, quoted = ""]) => {
    const marks = /^(?:"""|''')/.test(quoted) ? 3 : 1;
    const body = quoted.slice(marks, -marks);
    return raw ? body : body.replace(/\\([\n\\"'])/g, (_, kept) => (kept === "\n" ? "" : kept));
  });
}

function importsIn(code: string): PythonModule["imports"] {
  const [, from, names = ""] = /^from\s+([\w.]+)\s+import\b([\s\S]*)/.exec(code) ?? [];
  return Array.from(names.matchAll(/(\w+|\*)(?:\s+as\s+(\w+))?/g), ([, name = "", as = name]) => ({
    from: from ?? "",
    name,
    as,
  }));
}

/** What a module defines, from its text alone: nothing is imported or run. */
export function readModule(text: string): PythonModule {
  const module: PythonModule = {
    docstring: undefined,
    definitions: [],
    imports: [],
    all: undefined,
    templates: new Map(),
  };
  const open: { indent: number; definition: Definition }[] = [];
  let decorators: string[] = [];
  /** What a string would describe, if one came next. */
  let awaiting: { docstring: string | undefined } | undefined = module;
  for (const { code, indent, line, comment } of statementsOf(text)) {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const described = awaiting;
    awaiting = undefined;
    if (/^[ru]?["']/i.test(code)) {
      if (described) described.docstring ??= stringsIn(code).join("");
      continue;
    }
    const [owner, outer] = [open.at(-1)?.definition, open.at(-2)?.definition];
    const define = (into: Definition[], name: string, kind: Definition["kind"], head: string): Definition => {
      const definition = { name, kind, head, line, decorators, docstring: comment || undefined, members: [] };
      into.push(definition);
      decorators = [];
      return definition;
    };
    if (owner?.kind === "def") {
      const attribute = owner.name === "__init__" && /^self\.(\w+)\s*[:=](?!=)/.exec(code)?.[1];
      if (attribute && outer) awaiting = define(outer.members, attribute, "value", code);
      continue;
    }
    const siblings = owner?.members ?? module.definitions;
    const [, keyword, name] = /^(?:async\s+)?(def|class)\s+([^\s([:]+)/.exec(code) ?? [];
    const [, target] = /^(?:type\s+)?([A-Za-z_][\w.]*(?:\[["']\w+["']\])?)\s*(?::|\+?=(?!=))/.exec(code) ?? [];
    if (code.startsWith("@")) decorators.push(code);
    else if (name) {
      const definition = define(siblings, name, keyword === "def" ? "def" : "class", splitAt(code, ":")[0] ?? code);
      open.push({ indent, definition });
      awaiting = definition;
    } else if (code.startsWith("from ") && !owner) module.imports.push(...importsIn(code));
    else if (code.startsWith("__all__") && !owner) module.all = [...(module.all ?? []), ...stringsIn(code)];
    else if (target && !/^(?:else|try|except|finally)$/.test(target)) {
      const template = code.includes('"""') ? stringsIn(code.slice(target.length)).join("") : "";
      if (template.length >= SHORTEST_TEMPLATE) module.templates.set(target, template);
      else if (/^\w+$/.test(target)) awaiting = define(siblings, target, "value", code);
    }
  }
  return module;
}
