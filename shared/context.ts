import { type Config, type Env, loadConfig } from "./config/config.ts";
import { createNetwork, type Network, type NetworkOptions } from "./net/network.ts";
import { openStore, type Store } from "./state/store.ts";

export interface Log {
  /** A step of long work. */
  progress(message: string): void;
  /** A request or a decision, shown by --verbose. */
  trace(message: string): void;
}

/** Waits of our own choosing, in milliseconds. Tests shorten them. */
export const WAITS = {
  /** For a slow source, once another has brought results. */
  grace: 3000,
  /** Before the first retry; it doubles with each. */
  backoff: 300,
  /** For a connection, and for each handshake on it. */
  connect: 10_000,
  /** For another process to end its turn at a collection's index. */
  turn: 15_000,
};

/** Everything an operation may touch. Only an entry point builds one. */
export interface Context {
  config: Config;
  network: Network;
  store: Store;
  /** Aborts with a `timeout` or `cancelled` Failure as its reason. */
  signal: AbortSignal;
  /** When `signal` will time out, in epoch milliseconds. See deadline.ts. */
  deadline: number;
  /** Told of each wait for a service's rate, which is not the service being slow. */
  onPaced?: (waitMs: number) => void;
  waits: typeof WAITS;
  now(): number;
  log: Log;
  /** For finding and starting other programs. Settings come from `config`. */
  env: Env;
  /** Resolves paths that the user typed. No setting is ever read from it. */
  cwd: string;
  /** False when the caller is remote and has no leave to name files on this machine. */
  localFiles: boolean;
  /** Set where that leave is only for these folders, which are real paths. */
  localFolders?: readonly string[] | undefined;
  /** The caller is one of many clients of `mcp --http`: use no credential that the owner did not give this tool. */
  isShared: boolean;
  stdin: AsyncIterable<Uint8Array | string> | undefined;
}

export interface ContextOptions extends Pick<NetworkOptions, "resolve"> {
  env: Env;
  cwd: string;
  signal?: AbortSignal;
  waits?: Partial<typeof WAITS>;
  now?: () => number;
  log?: Partial<Log>;
  localFiles?: boolean;
  localFolders?: Context["localFolders"];
  stdin?: AsyncIterable<Uint8Array | string>;
}

/** The caller closes `network` when it is done. */
export async function createContext(options: ContextOptions): Promise<Context> {
  const config = await loadConfig(options.env);
  const now = options.now ?? Date.now;
  const waits = { ...WAITS, ...options.waits };
  return {
    config,
    network: createNetwork(config, { resolve: options.resolve, connectMs: waits.connect }),
    store: openStore({ folder: config.stateFolder, now, redact: config.redact }),
    signal: options.signal ?? new AbortController().signal,
    deadline: Number.POSITIVE_INFINITY,
    waits,
    now,
    log: {
      progress: (message) => options.log?.progress?.(config.redact(message)),
      trace: (message) => options.log?.trace?.(config.redactAll(message)),
    },
    env: options.env,
    cwd: options.cwd,
    localFiles: options.localFiles ?? true,
    localFolders: options.localFolders,
    isShared: false,
    stdin: options.stdin,
  };
}
