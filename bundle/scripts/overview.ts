import { standardStreams } from "../../shared/cli/streams.ts";
import { overview } from "../overview.ts";

process.exitCode = overview({ argv: process.argv.slice(2), ...standardStreams() });
