import { Failure } from "../../../shared/failure.ts";
import type { Format } from "./format.ts";

/** What a repository holds in place of a large file. */
export const lfsPointer: Format = {
  name: "lfs-pointer",
  signature: ({ text }) => text.length < 1024 && /^version https:\/\/git-lfs\.\S+\s.*\boid sha256:/s.test(text),
  async convert({ text }) {
    const size = /^size (\d+)/m.exec(text)?.[1] ?? "unknown";
    throw new Failure("unsupported", `This is a Git LFS pointer, not the file itself (${size} bytes)`, {
      hint: "In a clone, run `git lfs pull`. On GitHub, read https://media.githubusercontent.com/media/OWNER/REPO/REF/PATH.",
    });
  },
};
