// The process in which heavy documents are converted. Only formats/converter/client.ts starts it.
import { serveConversions } from "../src/formats/converter/server.ts";

serveConversions(process);
