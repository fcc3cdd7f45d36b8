import { main } from "../../shared/cli/main.ts";
import { browser } from "../src/browser/operation.ts";

main(browser);
