import { main } from "../../shared/cli/main.ts";
import { releases } from "../src/releases/operation.ts";

main(releases);
