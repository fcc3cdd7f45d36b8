import { standardOutlets } from "../../shared/cli/outlet.ts";
import { overview } from "../overview.ts";

process.exitCode = overview({ argv: process.argv.slice(2), ...standardOutlets() });
