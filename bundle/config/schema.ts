import { CREDENTIALS_VERSION } from "../../shared/config/layers.ts";
import { SERVICE_IDS, SERVICES, type ServiceId } from "../../shared/config/services.ts";
import { ENTRIES, type SettableName } from "./names.ts";

const TEXT_LIST = { type: "array", items: { type: "string" } };

const SHAPES: Record<SettableName["kind"], object> = {
  keys: { anyOf: [{ type: "string" }, TEXT_LIST] },
  url: { type: "string", pattern: "^https?://" },
  boolean: { type: "boolean" },
  number: { anyOf: [{ type: "string" }, { type: "number" }] },
  list: { anyOf: [{ type: "string" }, TEXT_LIST] },
  secret: { type: "string" },
  text: { anyOf: [{ type: "string" }, { type: "number" }] },
};

function propertiesOf(service: ServiceId | undefined): Record<string, object> {
  const entries = ENTRIES.filter((entry) => entry.service === service);
  return Object.fromEntries(entries.map(({ field, kind, help }) => [field, { description: help, ...SHAPES[kind] }]));
}

function serviceSchema(id: ServiceId): object {
  const { label, key } = SERVICES[id];
  const pool = key === "none" ? {} : { apiKeys: { description: "Keys to use in turn", ...TEXT_LIST } };
  const bare = key === "none" ? [SHAPES.url] : [{ type: "string" }, TEXT_LIST];
  return {
    description: label,
    anyOf: [...bare, SHAPES.boolean, { type: "object", properties: { ...propertiesOf(id), ...pool } }],
  };
}

/** The JSON Schema of search.json. Other names are allowed, since other tools share the file. */
export function credentialsSchema(): object {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "search.json",
    description: "Keys and settings for search-skills",
    type: "object",
    properties: {
      version: { description: "The format's version", type: "integer", default: CREDENTIALS_VERSION },
      ...propertiesOf(undefined),
      ...Object.fromEntries(SERVICE_IDS.map((id) => [id, serviceSchema(id)])),
    },
  };
}
