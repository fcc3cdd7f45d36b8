import { github } from "../../shared/test/fakes/github.ts";
import { longThread } from "../../shared/test/fakes/github-samples.ts";
import { startFake } from "../../shared/test/fakes/server.ts";
import { type Figure, memory, ratio } from "./figure.ts";
import { type Bench, type Cost, LAUNCHER, measure, newUser } from "./measure.ts";

export const LONG_THREAD = "https://github.com/acme/app/issues/7";
const TOKEN = "sample-github-token";

async function costOf(bench: Bench, comments: number): Promise<Cost> {
  const api = await startFake(github({ ...longThread(comments), token: TOKEN }));
  const thread = {
    args: [LAUNCHER, "thread", LONG_THREAD, "--format", "markdown", "--max-comments", String(comments)],
    env: () => newUser(bench, { GITHUB_API_URL: api.url, GITHUB_TOKEN: TOKEN }),
    // The workaround, near the thread's end.
    prints: ["--max-sockets 1"],
  };
  const cost = await measure(bench, [thread], bench.longRuns);
  await api.close();
  return cost(thread);
}

export async function threadFigures(bench: Bench): Promise<Figure[]> {
  const [long, longer] = [await costOf(bench, 1000), await costOf(bench, 10_000)];
  return [
    { name: "1,000 comments, CPU", value: long.cpuMs, unit: "ms", target: 1000 },
    memory("1,000 comments", long, 150),
    ratio("10,000 comments / 1,000, CPU", longer, long, 12, "cpuMs"),
  ];
}
