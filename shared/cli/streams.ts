import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../failure.ts";

/** Standard output or standard error. */
export interface OutputStream {
  write(text: string): unknown;
  isTTY?: boolean;
}

/** A reader that has gone (`| head`) is no error of ours. */
export function ignoreClosedPipe(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  return stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}

/** Writes straight to a pipe or file, since opening Node's stream for one loads all of its networking. */
function streamOf(descriptor: number, open: () => NodeJS.WriteStream): OutputStream {
  if (fstatSync(descriptor).isCharacterDevice()) return open();
  let stream: NodeJS.WriteStream | undefined;
  return {
    write(text) {
      let rest = Buffer.from(text);
      try {
        while (!stream && rest.length > 0) rest = rest.subarray(writeSync(descriptor, rest));
      } catch {
        // The pipe is full or closed. The stream can wait for the one and reports the other.
        stream = ignoreClosedPipe(open());
      }
      stream?.write(rest);
    },
  };
}

export function standardStreams(): { stdout: OutputStream; stderr: OutputStream } {
  return { stdout: streamOf(1, () => process.stdout), stderr: streamOf(2, () => process.stderr) };
}
