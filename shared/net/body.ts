const LARGE_BYTES = 4_000_000;

export interface Body {
  /** False, keeping nothing, if the chunk would take the body past its cap. */
  add(chunk: Buffer): boolean;
  bytes(): Buffer;
}

/**
 * Gathers a body. Joining a large one's chunks would hold it twice, so it moves into one buffer of the cap's size,
 * whose pages take up memory only once they are written.
 */
export function gatherBody(maxBytes: number): Body {
  const chunks: Buffer[] = [];
  let whole: Buffer | undefined;
  let length = 0;
  return {
    add(chunk) {
      if (length + chunk.length > maxBytes) return false;
      if (!whole && length > LARGE_BYTES) {
        whole = Buffer.allocUnsafeSlow(maxBytes);
        Buffer.concat(chunks.splice(0)).copy(whole);
      }
      if (whole) chunk.copy(whole, length);
      else chunks.push(chunk);
      length += chunk.length;
      return true;
    },
    bytes: () => whole?.subarray(0, length) ?? Buffer.concat(chunks),
  };
}
