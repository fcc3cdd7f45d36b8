import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../failure.ts";
import { INSTALL_ROOT } from "../../install-root.ts";
import { expandHome } from "../../state/folders.cjs";

export interface ModelFile {
  path: string;
  bytes: number;
  sha256: string;
}

export interface Model {
  name: string;
  revision: string;
  files: readonly ModelFile[];
}

const GRAPH: ModelFile =
  process.arch === "arm64"
    ? {
        path: "onnx/model_qint8_arm64.onnx",
        bytes: 118_620_017,
        sha256: "1825907d6c1a9001ff78124780bbde20a614a8c3df3b63409cf3c72c6fe5c8b4",
      }
    : {
        path: "onnx/model_quint8_avx2.onnx",
        bytes: 118_620_016,
        sha256: "6c2513767fb63d008a4377bef7a7a3555433d9436342bb53e35a3a72ffc52d4b",
      };

export const DEFAULT_MODEL: Model = {
  name: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
  revision: "1427fd652930e4ba29e8149678df786c240d8825",
  files: [
    {
      path: "tokenizer.json",
      bytes: 17_082_660,
      sha256: "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
    },
    GRAPH,
  ],
};

/** Where exporters put a model's graph, the quantised ones first. */
const GRAPH_PATHS = [GRAPH.path, "onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

/** The native runtime has no build for Intel Macs, which get the slower WebAssembly one. */
const RUNTIMES =
  process.platform === "darwin" && process.arch === "x64"
    ? (["onnxruntime-web"] as const)
    : (["onnxruntime-node", "onnxruntime-web"] as const);
export const RUNTIME_PACKAGE = `${RUNTIMES[0]}@1.31.1`;

export const DOWNLOAD_HINT = "Ask the user to run `config download-reranker` once.";

/** Holds the downloaded runtime and model. Outside the caches, so that clearing those spares it. */
export function rerankerFolder({ config }: Pick<Context, "config">): string {
  return join(config.stateFolder, "reranker");
}

export function downloadedModelFolder(ctx: Pick<Context, "config">): string {
  return join(rerankerFolder(ctx), "model");
}

/** The folder that RERANK_MODEL names, or the one that the default model is downloaded to. */
export function modelFolder(ctx: Pick<Context, "config" | "env">): string {
  const named = ctx.config.service("rerank").options.model?.value;
  if (named === undefined || named === DEFAULT_MODEL.name) return downloadedModelFolder(ctx);
  return resolve(ctx.config.home, expandHome(named, ctx.env));
}

export function findModel(folder: string): { graph: string; tokenizer: string } {
  const graph = GRAPH_PATHS.map((path) => join(folder, path)).find(existsSync);
  const tokenizer = join(folder, "tokenizer.json");
  if (graph && existsSync(tokenizer)) return { graph, tokenizer };
  throw new Failure("not_configured", `${folder} holds no ${graph ? "tokenizer.json" : "ONNX model"}`, {
    hint: `${DOWNLOAD_HINT} Or RERANK_MODEL can name a folder with model.onnx and tokenizer.json.`,
  });
}

/** The entry file of the runtime that was downloaded, or of one that the user installed beside us. */
export function findRuntime(ctx: Pick<Context, "config">): string | undefined {
  const places = [rerankerFolder(ctx), INSTALL_ROOT].map((folder) => createRequire(join(folder, "package.json")));
  for (const name of RUNTIMES) {
    for (const { resolve: locate } of places) {
      const modules = locate.paths(name)?.find((folder) => existsSync(join(folder, name, "package.json")));
      if (modules) return locate(name);
    }
  }
  return undefined;
}

/** Throws a Failure that says what is still to be downloaded. */
export function findLocalReranker(ctx: Pick<Context, "config" | "env">): {
  runtime: string;
  graph: string;
  tokenizer: string;
} {
  const runtime = findRuntime(ctx);
  if (runtime) return { runtime, ...findModel(modelFolder(ctx)) };
  throw new Failure("not_configured", "The local reranker's runtime is not installed", { hint: DOWNLOAD_HINT });
}
