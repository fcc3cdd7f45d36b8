import { main } from "../../shared/cli/main.ts";
import { search } from "../src/search/search.ts";

main(search);
