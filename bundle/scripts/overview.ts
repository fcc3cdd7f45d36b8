import { ignoreClosedPipes } from "../../shared/cli/main.ts";
import { overview } from "../overview.ts";

ignoreClosedPipes();
process.exitCode = overview({ argv: process.argv.slice(2), stdout: process.stdout, stderr: process.stderr });
