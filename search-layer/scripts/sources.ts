import { main } from "../../shared/cli/main.ts";
import { sources } from "../src/answer/sources.ts";

main(sources);
