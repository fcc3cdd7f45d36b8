import { type ParserPlugin, parse } from "@babel/parser";
import type { Comment, Node } from "@babel/types";
import { clip } from "../../../../shared/text/weight.ts";
import type { ApiEntry } from "../api/entry.ts";
import { type Jsdoc, readJsdoc } from "./jsdoc.ts";

const LONGEST_SIGNATURE = 400;
const MOST_OVERLOADS = 3;
/** A longer type leaves out the fields that follow as entries. */
const SHORT_TYPE = 100;

export interface Declarations {
  entries: ApiEntry[];
  /** The modules that it imports or passes on. */
  imports: string[];
  /** Those of which it passes on everything. */
  reexports: string[];
}

interface Scope {
  /** Empty at the top of a file. */
  owner: string;
  isMember: boolean;
  /** Inside a function, or not exported from a script: only what has a comment counts. */
  needsComment: boolean;
}

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "type" in value;

function childrenOf(node: Node): Node[] {
  return Object.entries(node).flatMap(([key, value]) =>
    key.endsWith("Comments") ? [] : [value].flat().filter(isNode),
  );
}

/** The outermost `{ … }` types within a node. */
function literalsIn(node: Node): Node[] {
  return node.type === "TSTypeLiteral" ? [node] : childrenOf(node).flatMap(literalsIn);
}

const isJsdoc = ({ type, value }: Comment): boolean => type === "CommentBlock" && value.startsWith("*");

/** The comment just above a node: JSDoc, or a run of line comments. */
function commentOf(node: Node, withLines: boolean): Jsdoc | undefined {
  const all = node.leadingComments ?? [];
  const last = all.findLast(isJsdoc);
  if (last) return /@(?:typedef|callback|license|file\w*)\b/.test(last.value) ? undefined : readJsdoc(last.value);
  const { line = 0, column } = node.loc?.start ?? {};
  const run = all.filter(({ loc }, at) => loc?.start.column === column && loc?.end.line === line - all.length + at);
  const text = run.map(({ value }) => value.trim()).filter((one) => !/^(?:\/ <|@ts-|[et]slint|prettier|#)/.test(one));
  return withLines && text.length > 0 ? readJsdoc(text.join("\n")) : undefined;
}

function nameOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name.replace(/(?<=.)\$\d+$/, "");
  if (node?.type === "StringLiteral") return node.value;
  if (node?.type !== "MemberExpression" || node.computed) return undefined;
  const [object, property] = [nameOf(node.object), nameOf(node.property)];
  return object && property && (property === "prototype" ? object : `${object}.${property}`);
}

/** The function, class or object that an expression gives, through `a = b = …`. */
const givenBy = (node: Node | null | undefined): Node | undefined =>
  node?.type === "AssignmentExpression" ? givenBy(node.right) : (node ?? undefined);

/** What a file of TypeScript or JavaScript declares. It is parsed, and never run. Throws if it cannot be. */
export function declarationsOf(source: string, path: string): Declarations {
  const isAmbient = /\.d\.[cm]?ts$/.test(path);
  const isTyped = /\.[cm]?tsx?$/.test(path);
  const plugins: ParserPlugin[] = ["decorators-legacy"];
  if (isTyped) plugins.push(["typescript", { dts: isAmbient }]);
  if (!/ts$/.test(path)) plugins.push("jsx");
  const { program, comments } = parse(source, { sourceType: "unambiguous", errorRecovery: true, plugins });
  const language = isTyped ? "ts" : "js";
  const found: Declarations = { entries: [], imports: [], reexports: [] };
  /** Compilers export a reserved word as `_catch as catch`. */
  const exported = new Map(
    program.body
      .flatMap((node) => (node.type === "ExportNamedDeclaration" && !node.source ? node.specifiers : []))
      .flatMap((one) => (one.type === "ExportSpecifier" ? [[nameOf(one.local), nameOf(one.exported)] as const] : [])),
  );

  const textOf = (node: Node, end: number | null | undefined = node.end, left: readonly Node[] = []): string => {
    let [text, at] = ["", node.start ?? 0];
    for (const literal of left)
      [text, at] = [`${text}${source.slice(at, literal.start ?? at)}{ … }`, literal.end ?? at];
    const whole = (text + source.slice(at, end ?? at)).slice(0, 20_000);
    const bare = whole.replace(/\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*|import\(["'][^"']*["']\)\./g, "").replace(/\s+/g, " ");
    return clip(
      bare.replace(/^(?:(?:export|declare|default) )+|[;,]? ?$|(?<=[(<]) |,? (?=\))/g, ""),
      LONGEST_SIGNATURE,
    );
  };

  /** Gives the scope of what is inside it, unless it is private. */
  const add = (
    node: Node,
    local: string | undefined,
    signature: () => string,
    scope: Scope,
    told: Node,
  ): Scope | undefined => {
    const own = local && !scope.owner && exported.get(local) === local.replace(/^_/, "") ? exported.get(local) : local;
    const doc = commentOf(told, isAmbient);
    const isHidden = doc?.isPrivate || ("accessibility" in node && node.accessibility === "private");
    if (!own || isHidden || /(?:^|\.)_/.test(own) || (scope.needsComment && !doc && !exported.has(local)))
      return undefined;
    const name = scope.owner ? `${scope.owner}.${own}` : own;
    const { text = "", options = [], deprecation } = doc ?? {};
    const last = found.entries.at(-1);
    const isOverload = last?.name === name && last.deprecation === deprecation && ["", last.text].includes(text);
    if (isOverload) {
      const count = last.signature.split("\n").length;
      if (count <= MOST_OVERLOADS)
        last.signature += `\n${count < MOST_OVERLOADS ? signature() : "// and more overloads"}`;
    } else {
      const { isMember } = scope;
      found.entries.push({
        name,
        signature: signature(),
        language,
        line: node.loc?.start.line ?? 1,
        isMember,
        text,
        options,
        deprecation,
      });
    }
    return { owner: name, isMember: true, needsComment: false };
  };

  /** Something with a type or a function's head, whose inline object types are its options. */
  const addTyped = (node: Node, name: string | undefined, scope: Scope, told: Node, body?: Node | null): void => {
    const literals = literalsIn(node).filter(({ end }) => !body || (end ?? 0) <= (body.start ?? 0));
    const signature = (): string => {
      const whole = textOf(node, body?.start ?? node.end);
      return (whole.length > SHORT_TYPE ? textOf(node, body?.start ?? node.end, literals) : whole).replace(/ =$/, "");
    };
    const inner = add(node, name, signature, scope, told);
    for (const literal of inner ? literals : []) {
      const isShown = (literal.end ?? 0) - (literal.start ?? 0) < SHORT_TYPE / 2 && textOf(node).length <= SHORT_TYPE;
      if (inner) visitAll(childrenOf(literal), { ...inner, needsComment: isShown });
    }
  };

  /** A name that is given a value. */
  const addValue = (
    node: Node,
    name: string | undefined,
    given: Node | null | undefined,
    scope: Scope,
    told: Node,
  ): void => {
    const value = givenBy(given);
    if (value?.type === "ClassExpression") {
      const inner = add(node, name, () => textOf(node, value.body.start), scope, told);
      if (inner) visitAll(value.body.body, inner);
      return;
    }
    const isFunction = value?.type === "FunctionExpression" || value?.type === "ArrowFunctionExpression";
    const isShort = (value?.end ?? 0) - (value?.start ?? 0) < SHORT_TYPE;
    addTyped(node, name, scope, told, isFunction ? value.body : isShort ? undefined : value);
    if (value?.type === "ObjectExpression")
      visitAll(value.properties, { owner: name ?? "", isMember: Boolean(name), needsComment: true });
    else if (value) within(value);
  };

  /** `export { output as infer }` is all that declares `infer`. Bundlers' names of a letter or two are no aliases. */
  const addAlias = (node: Node, scope: Scope): void => {
    if (node.type !== "ExportSpecifier") return;
    const [local = "", name = ""] = [nameOf(node.local), nameOf(node.exported)];
    if (local.replace(/^_/, "") !== name && [local, name].every((one) => one.length > 2 && one !== "default"))
      add(node, name, () => `export { ${local} as ${name} }`, { ...scope, needsComment: false }, node);
  };

  /** Scripts wrap their whole interface in a function. */
  const within = (node: Node): void => {
    if (isTyped) return;
    if (node.type !== "BlockStatement") for (const child of childrenOf(node)) within(child);
    else visitAll(node.body, { owner: "", isMember: false, needsComment: true });
  };

  const visit = (node: Node, scope: Scope, told: Node = node): void => {
    if ("source" in node && node.source?.type === "StringLiteral") found.imports.push(node.source.value);
    switch (node.type) {
      case "ExportAllDeclaration":
        if (node.source) found.reexports.push(node.source.value);
        break;
      case "ExportNamedDeclaration":
      case "ExportDefaultDeclaration":
        if (node.declaration) visit(node.declaration, { ...scope, needsComment: false }, node);
        for (const one of "specifiers" in node ? node.specifiers : []) addAlias(one, scope);
        break;
      case "TSModuleDeclaration": {
        const own = node.id.type === "Identifier" && node.kind !== "global" ? nameOf(node.id) : undefined;
        const inner = { ...scope, owner: [scope.owner, own].filter(Boolean).join(".") };
        // `declare module "x";` has no body.
        if (node.body) visitAll(node.body.type === "TSModuleBlock" ? node.body.body : [node.body], inner);
        break;
      }
      case "ClassDeclaration":
      case "TSInterfaceDeclaration": {
        const inner = add(node, nameOf(node.id) ?? "default", () => textOf(node, node.body.start), scope, told);
        if (inner) visitAll(node.body.body, inner);
        break;
      }
      case "TSEnumDeclaration": {
        const inner = add(node, nameOf(node.id), () => textOf(node), scope, told);
        if (inner) visitAll(node.members, { ...inner, needsComment: true });
        break;
      }
      case "FunctionDeclaration":
        addTyped(node, nameOf(node.id) ?? "default", scope, told, node.body);
        within(node.body);
        break;
      case "TSDeclareFunction":
      case "TSTypeAliasDeclaration":
      case "TSEnumMember":
        addTyped(node, nameOf(node.id) ?? "default", scope, told);
        break;
      case "TSCallSignatureDeclaration":
      case "TSConstructSignatureDeclaration":
        addTyped(node, node.type === "TSCallSignatureDeclaration" ? "call" : "constructor", scope, told);
        break;
      case "TSPropertySignature":
      case "TSMethodSignature":
      case "TSDeclareMethod":
      case "ClassMethod":
      case "ObjectMethod":
        if (!node.computed) addTyped(node, nameOf(node.key), scope, told, "body" in node ? node.body : undefined);
        break;
      case "ClassProperty":
      case "ObjectProperty":
        if (!node.computed) addValue(node, nameOf(node.key), node.value, scope, told);
        break;
      case "VariableDeclaration":
        for (const one of node.declarations) {
          const isImport = one.init?.type === "CallExpression" && nameOf(one.init.callee) === "require";
          const isFirst = one === node.declarations[0];
          if (!isImport) addValue(one, nameOf(one.id), one.init, scope, isFirst && !one.leadingComments ? told : one);
        }
        break;
      case "ExpressionStatement": {
        const { expression } = node;
        if (expression.type !== "AssignmentExpression") {
          within(expression);
          break;
        }
        const target = nameOf(expression.left);
        const value = givenBy(expression.right);
        const name = target?.replace(/^(?:module\.)?exports(?:\.|$)/, "");
        const isExport = name !== target && /Function|Class/.test(value?.type ?? "");
        const own =
          name || (value && "id" in value ? nameOf(value.id) : undefined) || (isExport ? "default" : undefined);
        addValue(expression, own, value, { ...scope, needsComment: scope.needsComment && !isExport }, told);
        break;
      }
      default:
        within(node);
    }
  };
  const visitAll = (nodes: readonly Node[], scope: Scope): void => {
    for (const node of nodes) visit(node, scope);
  };

  // A script's `module.exports = { a, b }` or `= A` makes those public, with a comment or without.
  for (const [, names = ""] of isTyped ? [] : source.matchAll(/^(?:module\.)?exports(?:\.\w+)? = \{?([\w\s,:$]*)/gm))
    for (const name of names.match(/[\w$]+/g) ?? []) exported.set(name, name);
  visitAll(program.body, { owner: "", isMember: false, needsComment: !isAmbient });
  for (const comment of comments ?? []) {
    if (!isJsdoc(comment) || !/@(?:typedef|callback)\b/.test(comment.value)) continue;
    const { typedef: name, isPrivate, ...doc } = readJsdoc(comment.value);
    const line = comment.loc?.start.line ?? 1;
    if (name && !isPrivate && (doc.text || doc.options.length > 0))
      found.entries.push({ ...doc, name, signature: `type ${name}`, language, line, isMember: false });
  }
  return found;
}
