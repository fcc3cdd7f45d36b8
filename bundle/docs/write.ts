import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { generatedFiles } from "./pages.ts";

for (const [path, text] of Object.entries(await generatedFiles())) writeFileSync(join(INSTALL_ROOT, path), text);
