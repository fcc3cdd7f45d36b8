// pdf.js's parser, on a thread that can be stopped. Plain JavaScript, since a thread starts from a file of its own.
import { workerData } from "node:worker_threads";
import { getResolvedPDFJS } from "unpdf";

await getResolvedPDFJS();
Reflect.get(globalThis, "pdfjsWorker").WorkerMessageHandler.initializeFromPort(workerData.port);
