import { execFile } from "node:child_process";
import { join } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { abortFailure } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { isProgram, onPath } from "../../../../shared/programs.ts";

export interface Tesseract {
  path: string;
  languages: string[];
  /** It has the data with which to find which way up a page is. */
  turnsPages: boolean;
}

export const HOW_TO_GET_OCR =
  "Install tesseract for local OCR (Debian: `apt install tesseract-ocr tesseract-ocr-chi-sim`; macOS: `brew install tesseract tesseract-lang`).";

/** What people, and MinerU's --language, call the two languages that we are tested on. */
const USUAL_NAMES = new Map([
  ["en", "eng"],
  ["zh", "chi_sim"],
  ["ch", "chi_sim"],
  ["zh-cn", "chi_sim"],
  ["zh-tw", "chi_tra"],
]);

function run(ctx: Context, path: string, args: string[], input?: Uint8Array): Promise<string> {
  // Its own threads cost more than they gain; pages run side by side instead.
  const env = { ...ctx.env, OMP_THREAD_LIMIT: "1" };
  return new Promise((resolve, reject) => {
    const options = { env, signal: ctx.signal, killSignal: "SIGKILL", maxBuffer: 100e6, windowsHide: true } as const;
    const child = execFile(path, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (ctx.signal.aborted) return reject(abortFailure(ctx.signal));
      const hint = "Check the file, or save it as a PNG.";
      reject(new Failure("bad_reply", `tesseract failed: ${inline(stderr || error.message, 200)}`, { hint }));
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The user's tesseract, if there is one that runs. */
export async function findTesseract(ctx: Context): Promise<Tesseract | undefined> {
  // Its Windows installer does not add it to PATH.
  const installed = ctx.env.ProgramFiles ? [join(ctx.env.ProgramFiles, "Tesseract-OCR", "tesseract.exe")] : [];
  const path = [...onPath(["tesseract"], ctx.env, process.platform), ...installed].find(isProgram);
  if (!path) return undefined;
  const listing = await run(ctx, path, ["--list-langs"]).catch((error: unknown) => {
    if (ctx.signal.aborted) throw error;
    return "";
  });
  const names: string[] = listing.match(/^[\w/-]+$/gm) ?? [];
  const languages = names.filter((name) => name !== "osd" && name !== "equ");
  return languages.length > 0 ? { path, languages, turnsPages: names.includes("osd") } : undefined;
}

/** The languages to read in, as tesseract takes them: those asked for, else English and Chinese. */
export function languagesFor({ languages }: Tesseract, asked: string | undefined): string {
  if (!asked) {
    const chinese = languages.find((name) => name === "chi_sim" || name === "chi_tra");
    return [chinese, languages.find((name) => name === "eng")].filter(Boolean).join("+") || String(languages[0]);
  }
  const names = asked.split(/[+,\s]+/).map((name) => USUAL_NAMES.get(name.toLowerCase()) ?? name);
  const missing = names.find((name) => !languages.includes(name));
  if (missing === undefined) return names.join("+");
  throw new Failure("usage", `tesseract has no language "${inline(missing, 40)}"`, {
    hint: `Install it (Debian: tesseract-ocr-NAME), or give --ocr-language one of: ${inline(languages.join(", "), 300)}.`,
  });
}

/** A picture's words and their places, as hOCR. `turn` first finds which way is up, which takes half as long again. */
export function recognise(
  ctx: Context,
  { path }: Tesseract,
  picture: Uint8Array,
  { languages, dpi, turn }: { languages: string; dpi?: number; turn?: boolean },
): Promise<string> {
  const args = ["stdin", "stdout", "-l", languages, "--psm", turn ? "1" : "3", ...(dpi ? ["--dpi", `${dpi}`] : [])];
  return run(ctx, path, [...args, "-c", "tessedit_create_hocr=1"], picture);
}
