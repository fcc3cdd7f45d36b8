import { main } from "../../shared/cli/main.ts";
import { xSearch } from "../src/x-search.ts";

main(xSearch);
