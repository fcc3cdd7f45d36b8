import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { codeOf } from "../failure.ts";
import { writeAtomically } from "./atomic-write.ts";
import { digest } from "./digest.ts";

export type Unclaim = () => void;

/** A claim's file is empty for an instant after its exclusive create. */
const WRITE_GRACE_MS = 5000;

/** Takes the claim at `path`, unless a live process holds it and it has not expired. */
export function takeClaim(path: string, ttlMs: number): Unclaim | undefined {
  const mine = `1 ${process.pid} ${Date.now() + ttlMs} ${Math.random()}`;
  const release = (): void => {
    if (read(path) === mine) rmSync(path, { force: true });
  };
  if (createExclusively(path, mine)) return release;
  const theirs = read(path);
  if (theirs === undefined) return createExclusively(path, mine) ? release : undefined;
  if (isHeld(path, theirs)) return undefined;
  // Several may find the same dead claim. Only the one who claims its succession replaces it.
  const endSuccession = takeClaim(`${path}.${digest(theirs).slice(0, 8)}`, WRITE_GRACE_MS);
  if (!endSuccession) return undefined;
  try {
    if (read(path) !== theirs) return undefined;
    writeAtomically(path, mine);
    return release;
  } finally {
    endSuccession();
  }
}

function createExclusively(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function read(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** A claim reads "version pid expiry nonce". */
function isHeld(path: string, claim: string): boolean {
  const [, pid, expires] = claim.split(" ").map(Number);
  if (pid && expires) return expires > Date.now() && isRunning(pid);
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < WRITE_GRACE_MS;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
