/** Each field of a JSON Schema with each type that it may have, as in `results[].url: string`. */
export function fieldsOf(schema, path = ""): string[] {
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (branches) return branches.flatMap((branch) => fieldsOf(branch, path));
  const types = [schema.type ?? []].flat().map((type) => (type === "integer" ? "number" : type));
  return [
    ...(path && !path.endsWith("[]") ? types.map((type) => `${path}: ${type}`) : []),
    ...(schema.items ? fieldsOf(schema.items, `${path}[]`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) =>
      fieldsOf(field, path ? `${path}.${name}` : name),
    ),
  ];
}
