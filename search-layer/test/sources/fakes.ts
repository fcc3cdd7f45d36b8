import { SERVICES } from "../../../shared/config/services.ts";
import type { Routes } from "../../../shared/test/fakes/server.ts";
import { SOURCES } from "../../src/providers/registry.ts";

const EXPORTS = Object.assign(
  {},
  ...Object.values(import.meta.glob("../../../shared/test/fakes/*.ts", { eager: true })),
);

/** A source's fake is found by its name: `fooBarRoutes` or `fooBarSearchRoutes` for the source or service `foo_bar`. */
export function routesOf(id: string, ...options: unknown[]): Routes {
  const { service } = SOURCES.find((source) => source.id === id) ?? {};
  const names = [id, service, service && SERVICES[service].borrows].flatMap((name = "") => {
    const stem = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    return [`${stem}SearchRoutes`, `${stem}Routes`];
  });
  const name = names.find((candidate) => candidate in EXPORTS);
  if (!name) throw new Error(`Export ${names[1]} from a file in shared/test/fakes`);
  return EXPORTS[name](...options);
}

/** Every source that talks to a service. */
export const FAKED_SOURCES = SOURCES.filter(({ service }) => service).map(({ id }) => id);
