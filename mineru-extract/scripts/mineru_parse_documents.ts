import { main } from "../../shared/cli/main.ts";
import { parseDocuments } from "../src/commands/parse-documents.ts";

main(parseDocuments);
