import { OPERATIONS } from "./catalog.ts";
import { asFunction } from "./library.ts";

export { extractDocument } from "../content-extract/src/index.ts";
export { classifyIntent, type Hit, type Intent, mergeResults, type Result } from "../search-layer/src/index.ts";
export { Failure, type FailureInfo, type FailureKind } from "../shared/failure.ts";
export { selectPassages } from "../shared/passages/select.ts";
export type { CallOptions } from "./library.ts";

export const search = asFunction(OPERATIONS.search);
export const thread = asFunction(OPERATIONS.thread);
export const releases = asFunction(OPERATIONS.releases);
export const docs = asFunction(OPERATIONS.docs);
export const answer = asFunction(OPERATIONS.answer);
export const sources = asFunction(OPERATIONS.sources);
export const plan = asFunction(OPERATIONS.plan);
export const extract = asFunction(OPERATIONS.extract);
export const map = asFunction(OPERATIONS.map);
export const verify = asFunction(OPERATIONS.verify);
export const browser = asFunction(OPERATIONS.browser);
export const mineru = asFunction(OPERATIONS.mineru);
export const parseDocuments = asFunction(OPERATIONS.parseDocuments);
export const xSearch = asFunction(OPERATIONS.xSearch);
export const doctor = asFunction(OPERATIONS.doctor);
export const config = asFunction(OPERATIONS.config);
export const install = asFunction(OPERATIONS.install);
