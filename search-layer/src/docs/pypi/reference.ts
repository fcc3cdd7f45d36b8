import type { Context } from "../../../../shared/context.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { type ApiEntry, type ApiOption, dedented } from "../api/entry.ts";
import { type PackageFile, readEach } from "../copy.ts";
import type { Reference } from "../ecosystems/ecosystem.ts";
import { readDocstring } from "./docstring.ts";
import { METADATA, parseMetadata } from "./metadata.ts";
import { aroundBrackets, type Definition, type PythonModule, readModule, splitAt, stringsIn } from "./module.ts";

/** A longer signature leaves out its types. */
const SHORT_SIGNATURE = 300;
const LONGEST_SIGNATURE = 1500;
const LONGEST_VALUE = 200;

interface Placed extends PythonModule {
  name: string;
  file: PackageFile;
  isPackage: boolean;
}

const isPrivate = (name: string): boolean => /(?:^|\.)_/.test(name);
const oneLine = (code: string): string => code.replace(/\s+/g, " ").replace(/(?<=[([]) |,? (?=[)\]])/g, "");

function placed(file: PackageFile, text: string): Placed {
  const name = file.path.replace(/-stubs(?=\/)|(?:\/__init__)?\.pyi?$/g, "").replaceAll("/", ".");
  return { ...readModule(text), name, file, isPackage: /\/__init__\.pyi?$/.test(file.path) };
}

/** One for each name: the one with a docstring, else the last, as the body of a function follows its overloads. */
function distinct(definitions: readonly Definition[]): Definition[] {
  const byName = new Map<string, Definition>();
  for (const one of definitions) {
    const earlier = byName.get(one.name);
    const isAccessor = one.decorators.some((decorator) => /\.(?:setter|deleter)$/.test(decorator));
    const isLesser = earlier && (isAccessor || (!one.docstring && (earlier.docstring || one.kind === "value")));
    if (!isLesser) byName.set(one.name, one);
  }
  return [...byName.values()];
}

/** Gives the code its stub's signatures, and returns what only the stub has. */
function withStub(own: readonly Definition[], stub: readonly Definition[]): Definition[] {
  const byName = new Map(own.map((one) => [one.name, one]));
  return distinct(stub).filter((typed) => {
    const same = byName.get(typed.name);
    if (!same) return true;
    if (same.kind === typed.kind) same.head = typed.head;
    same.docstring ??= typed.docstring;
    same.members = distinct(same.members);
    // Its lines are the stub's, so it takes that of its class.
    same.members.push(...withStub(same.members, typed.members).map((member) => ({ ...member, line: same.line })));
    return false;
  });
}

/** The shortest name under which a user can import each definition, as `pandas.read_csv`. */
function publicNames(modules: readonly Placed[]): Map<Definition, string> {
  const byName = new Map<string, Placed[]>();
  for (const module of modules) byName.set(module.name, [...(byName.get(module.name) ?? []), module]);
  const scopes = new Map<string, Map<string, Definition>>();
  const scopeOf = (name: string): Map<string, Definition> => {
    const known = scopes.get(name);
    if (known) return known;
    const scope = new Map(
      (byName.get(name) ?? []).flatMap(({ definitions }) => definitions.map((one) => [one.name, one])),
    );
    scopes.set(name, scope);
    for (const { imports, isPackage } of byName.get(name) ?? []) {
      for (const { from, name: taken, as } of imports) {
        const dots = /^\.*/.exec(from)?.[0].length ?? 0;
        const base = dots === 0 ? [] : [...name.split("."), ...(isPackage ? [""] : [])].slice(0, -dots);
        const target = [...base, from.slice(dots)].filter(Boolean).join(".");
        const passed = taken === "*" ? [...scopeOf(target)] : [[as, lookUp(target, taken)] as const];
        for (const [key, one] of passed) if (one && (scope.get(key)?.kind ?? "value") === "value") scope.set(key, one);
      }
    }
    return scope;
  };
  // A module that defines the name need not be followed further, which keeps circular imports from hiding it.
  const lookUp = (module: string, name: string): Definition | undefined =>
    byName
      .get(module)
      ?.flatMap(({ definitions }) => definitions)
      .find((one) => one.name === name && one.kind !== "value") ?? scopeOf(module).get(name);

  const names = new Map<Definition, string>();
  const depth = ({ name }: Placed): number => name.split(".").length;
  const open = modules.filter(({ name }) => !isPrivate(name)).sort((a, b) => depth(a) - depth(b));
  for (const { name, all, isPackage, definitions } of open) {
    const scope = scopeOf(name);
    for (const key of [
      ...(all ?? []),
      ...(isPackage && !all?.length ? scope.keys() : definitions.map((one) => one.name)),
    ]) {
      const definition = scope.get(key);
      if (definition && !isPrivate(key) && !names.has(definition)) names.set(definition, `${name}.${key}`);
    }
  }
  // A private module's class may hold the methods of a public one, or be exported in a way that only running it shows.
  const listed = new Map(open.toReversed().flatMap(({ name, all = [] }) => all.map((key) => [key, name])));
  const bases = new Set(
    [...names.keys()].flatMap(({ kind, head }) => (kind === "class" ? (head.match(/\w+/g)?.slice(2) ?? []) : [])),
  );
  const taken = new Set(names.values());
  for (const { name, definitions } of modules) {
    for (const one of definitions.filter((definition) => !names.has(definition))) {
      const door = listed.get(one.name);
      if (door && !taken.has(`${door}.${one.name}`)) names.set(one, `${door}.${one.name}`);
      else if (one.kind === "class" && bases.has(one.name)) names.set(one, `${name}.${one.name}`);
    }
  }
  return names;
}

/** What a type such as `Annotated[int, Doc("…")]` says. */
function docIn(type: string): string | undefined {
  const at = type.search(/\bDoc\(/);
  if (at < 0) return undefined;
  const text = stringsIn(aroundBrackets(type.slice(at))[1]).join("");
  return dedented(text.split("\n")).join("\n");
}

/** The signature, and the parameters that describe themselves. */
function signatureOf({ kind, head, decorators }: Definition): { signature: string; options: ApiOption[] } {
  if (kind !== "def") return { signature: clip(oneLine(head).replace(/\bDoc\(.*/, "…]"), LONGEST_VALUE), options: [] };
  const marks = decorators.filter((one) => /^@(?:\w+\.)?(?:\w*property|classmethod|staticmethod)$/.test(one));
  const [before, inside, after] = aroundBrackets(head);
  const parameters = splitAt(inside, ",")
    .filter(Boolean)
    .map((parameter) => {
      const [typed = "", fallback] = splitAt(parameter, "=");
      const [name = "", type = ""] = splitAt(typed, ":");
      return { name, type, bare: fallback ? `${name}=${fallback}` : name };
    });
  const options = parameters.flatMap(({ name, type }): ApiOption[] => {
    const text = docIn(type);
    if (text === undefined) return [];
    const notice = type.search(/\bdeprecated\(/);
    const deprecation =
      notice < 0
        ? undefined
        : stringsIn(aroundBrackets(type.slice(notice))[1])
            .join("")
            .trim();
    return [{ name, text, deprecation, type: oneLine(splitAt(type.slice(type.indexOf("[") + 1), ",")[0] ?? "") }];
  });
  const whole = oneLine(head);
  const short =
    whole.length <= SHORT_SIGNATURE
      ? whole
      : oneLine(`${before}(${parameters.map(({ bare }) => bare).join(", ")})${after}`);
  return { signature: [...marks, clip(short, LONGEST_SIGNATURE)].join("\n"), options };
}

type Templates = (target: string) => string | undefined;

/** pandas and others keep a docstring in a variable, and a decorator fills in its blanks. */
function borrowedDocstring({ name, decorators }: Definition, templates: Templates): string | undefined {
  const code = decorators.join("\n");
  const targets = [`${name}.__doc__`, ...(code.match(/\b\w+(?:\["\w+"\])?/g) ?? [])];
  const template = targets
    .filter((target) => /doc/i.test(target))
    .map(templates)
    .find(Boolean);
  return template?.replace(/\{\{|\}\}|\{(\w+)\}|%\((\w+)\)s/g, (blank, braced, percent) => {
    const key = braced ?? percent;
    return key ? (new RegExp(`\\b${key}"?[=:] ?"([^"\n]+)"`).exec(code)?.[1] ?? blank) : blank.slice(1);
  });
}

function entriesOf(definition: Definition, name: string, isMember: boolean, templates: Templates): ApiEntry[] {
  const { kind, head, line, decorators, members } = definition;
  const docstring =
    definition.docstring ?? (kind === "value" ? docIn(head) : undefined) ?? borrowedDocstring(definition, templates);
  // A bare variable says something only as a constant or as a class's field.
  const isTelling = isMember
    ? !head.startsWith("self.")
    : /^[A-Z][A-Z_\d]+ ?[:=]/.test(head) && !/TypeVar\(/.test(head);
  if (kind === "value" && !docstring && !isTelling) return [];
  const doc = readDocstring(docstring ?? "");
  const { signature, options } = signatureOf(definition);
  const marked = decorators.find((one) => /^@(?:\w+\.)*deprecated(?:\(|$)/.test(one));
  const deprecation = marked === undefined ? doc.deprecation : stringsIn(marked).join(" ") || (doc.deprecation ?? "");
  const isShown = (member: Definition): boolean =>
    !isPrivate(member.name) ||
    /^__(?:init|call)__$/.test(member.name) ||
    (/^__\w+__$/.test(member.name) && !!member.docstring);
  return [
    { name, signature, language: "python", line, isMember, ...doc, deprecation, options: [...doc.options, ...options] },
    ...distinct(members)
      .filter(isShown)
      .flatMap((member) => entriesOf(member, `${name}.${member.name}`, true, templates)),
  ];
}

/** The README in a distribution's metadata. */
async function readmeOf(files: readonly PackageFile[]): Promise<PackageFile[]> {
  const file = files.find(({ path }) => METADATA.test(path));
  const { readme, isMarkdown } = parseMetadata((await file?.text()) ?? "");
  return file && readme ? [{ ...file, path: isMarkdown ? "README.md" : "README.rst", text: async () => readme }] : [];
}

/** The signatures and docstrings of a distribution's modules, with what its stubs add. */
export async function pypiReference(
  ctx: Context,
  _name: string,
  files: PackageFile[],
  typings: PackageFile[][],
): Promise<Reference> {
  const modules: Placed[] = [];
  const code = new Map<string, Placed>();
  const sources = [".py", ".pyi"].flatMap((ending) =>
    [...files, ...typings.flat()].filter(({ path }) => path.endsWith(ending)),
  );
  const unread = await readEach(ctx, sources, (text, file) => {
    const module = placed(file, text);
    const own = code.get(module.name);
    module.definitions = own ? withStub(own.definitions, module.definitions) : distinct(module.definitions);
    if (!own) code.set(module.name, module);
    modules.push(module);
  });
  const names = publicNames(modules);
  const shared = new Map(modules.flatMap(({ templates }) => [...templates]));
  const entries = new Map<PackageFile, ApiEntry[]>();
  for (const { name, file, docstring = "", definitions, templates } of modules) {
    const lookUp: Templates = (target) =>
      templates.get(target) ?? (target.includes("[") ? shared.get(target) : undefined);
    const own = definitions.flatMap((one) =>
      [names.get(one) ?? []].flat().flatMap((known) => entriesOf(one, known, false, lookUp)),
    );
    const head = { name, signature: `import ${name}`, language: "python", line: 1, isMember: true };
    const all = docstring.trim() && !isPrivate(name) ? [{ ...head, ...readDocstring(docstring) }, ...own] : own;
    if (all.length > 0) entries.set(file, all);
  }
  return { entries, prose: await readmeOf(files), unread, notes: [] };
}
