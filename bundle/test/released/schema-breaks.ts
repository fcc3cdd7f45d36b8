// Compares two JSON Schemas, and lists what a program written against the older one would notice.

const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];

const branchesOf = (schema) =>
  (schema.anyOf ?? schema.oneOf)?.flatMap((branch) => branchesOf({ default: schema.default, ...branch })) ??
  [schema.type ?? [...new Set(schema.enum?.map((value) => typeof value) ?? [undefined])]]
    .flat()
    .map((type) => ({ ...schema, type }));
const valuesOf = (schema) => schema.enum ?? ("const" in schema ? [schema.const] : undefined);
const holds = (wide, narrow) =>
  !wide.type || wide.type === narrow.type || (wide.type === "number" && narrow.type === "integer");

/** An input may accept more. An output may gain fields and named values, but no other type. */
export function schemaBreaks(side: "input" | "output", released, today, path: string): string[] {
  if (!today) return [`${path} is gone`];
  const [before, after] = [branchesOf(released), branchesOf(today)];
  const newTypes = side === "output" ? after.filter((branch) => !before.some((old) => holds(old, branch))) : [];
  return [
    ...newTypes.map(({ type }) => `${path} may now be ${type ?? "anything"}`),
    ...before.flatMap((old) => {
      const tries = after
        .filter((branch) => holds(branch, old) || (side === "output" && holds(old, branch)))
        .map((branch) => branchBreaks(side, old, branch, path));
      return tries.sort((a, b) => a.length - b.length)[0] ?? [`${path} is no longer ${old.type}`];
    }),
  ];
}

function branchBreaks(side: "input" | "output", old, now, path: string): string[] {
  const breaks: string[] = [];
  const values = valuesOf(now);
  if (values && !valuesOf(old) && side === "input") breaks.push(`${path} takes only listed values`);
  for (const value of valuesOf(old) ?? []) if (values && !values.includes(value)) breaks.push(`${path} lost ${value}`);
  const [more, fewer] = side === "input" ? [now, old] : [old, now];
  for (const name of more.required ?? []) {
    if (!fewer.required?.includes(name))
      breaks.push(`${path}.${name} is now ${more === now ? "required" : "optional"}`);
  }
  if (side === "input") {
    const tighter = [
      ...LOWER_BOUNDS.filter((bound) => now[bound] > (old[bound] ?? Number.MIN_SAFE_INTEGER)),
      ...UPPER_BOUNDS.filter((bound) => now[bound] < (old[bound] ?? Number.MAX_SAFE_INTEGER)),
      ...["pattern", "format"].filter((rule) => now[rule] && now[rule] !== old[rule]),
    ];
    breaks.push(...tighter.map((rule) => `${path} has a tighter ${rule}`));
    if ("default" in now && old.default !== undefined && JSON.stringify(old.default) !== JSON.stringify(now.default))
      breaks.push(`${path} has another default`);
  }
  for (const [name, field] of Object.entries(old.properties ?? {})) {
    breaks.push(...schemaBreaks(side, field, now.properties?.[name], `${path}.${name}`));
  }
  for (const part of ["items", "additionalProperties"]) {
    if (old[part]?.type || old[part]?.anyOf)
      breaks.push(...schemaBreaks(side, old[part], now[part] ?? {}, `${path}[]`));
  }
  return breaks;
}
