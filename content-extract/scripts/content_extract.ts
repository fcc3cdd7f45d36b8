import { main } from "../../shared/cli/main.ts";
import { extract } from "../src/extract/operation.ts";

main(extract);
