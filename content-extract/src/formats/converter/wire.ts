import type { FailureInfo } from "../../../../shared/failure.ts";
import type { Span } from "../../../../shared/markdown/blocks.ts";
import type { ConvertOptions } from "../content.ts";
import type { Converted, DocumentInput } from "../convert.ts";
import type { drawPictures } from "../pdf/picture.ts";
import type { showPages } from "../pictures.ts";
import type { TableSummary } from "../tables/data-tables.ts";
import type { askTables } from "../tables/sql.ts";

/** All that the converter's process may hold: heap, buffers, WebAssembly and native code. */
export const CONVERTER_MEMORY_MB = 850;

export interface Tasks {
  convert(input: DocumentInput, options: ConvertOptions): Promise<Converted>;
  showPages: typeof showPages;
  askTables: typeof askTables;
  listTables(markdown: string, spans: readonly Span[]): Promise<TableSummary[]>;
  drawPictures: typeof drawPictures;
  drawPage(pdf: Uint8Array, page: number): Promise<Buffer>;
}

export interface TaskOrder<Name extends keyof Tasks = keyof Tasks> {
  name: Name;
  args: Parameters<Tasks[Name]>;
}

export type TaskOutcome<T> = { residentMb: number } & ({ value: T } | { failure: FailureInfo } | { bug: unknown });
