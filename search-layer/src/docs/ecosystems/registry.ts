import type { Ecosystem } from "./ecosystem.ts";
import { npm } from "./npm.ts";
import { pypi } from "./pypi.ts";

export const ECOSYSTEMS: readonly Ecosystem[] = [npm, pypi];
