import { main } from "../../shared/cli/main.ts";
import { extract } from "../src/commands/extract/operation.ts";

main(extract);
