import { main } from "../../shared/cli/main.ts";
import { mineru } from "../src/commands/mineru.ts";

main(mineru);
