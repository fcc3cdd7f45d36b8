import { fileURLToPath } from "node:url";

/** The checkout or installed package. The launcher's bundles fix `import.meta.url` for this file alone. */
export const INSTALL_ROOT: string = fileURLToPath(new URL("..", import.meta.url));
