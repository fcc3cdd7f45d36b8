import { main } from "../../shared/cli/main.ts";
import { browser } from "../src/commands/browser/operation.ts";

main(browser);
