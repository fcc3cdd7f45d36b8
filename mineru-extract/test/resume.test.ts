import { expect, test, vi } from "vitest";
import { hang, reset } from "../../shared/test/fakes/faults.ts";
import { mineruError } from "../../shared/test/fakes/mineru.ts";
import { delayed, status } from "../../shared/test/fakes/server.ts";
import { context, start } from "../../shared/test/harness.ts";
import { PDF, PDF_URL, QUICKLY, setup } from "./setup.ts";

const SUBMIT = "POST /api/v4/extract/task";
const POLL = "GET /api/v4/extract/task/*";
const PATIENTLY = { timeout: 100_000 };

test("a 500 while polling and a reset download cost no second job", async () => {
  const { one, jobs } = await setup({}, (routes) => ({
    [POLL]: [status(500), routes[POLL]],
    "GET /zip/*": [reset, routes["GET /zip/*"]],
  }));
  expect([(await one(PDF_URL)).code, jobs.length]).toEqual([0, 1]);
});

test("a download that keeps failing leaves the job for the next run", async () => {
  const { one, jobs } = await setup({}, (routes) => ({ "GET /zip/*": [reset, reset, reset, routes["GET /zip/*"]] }));
  expect((await one(PDF_URL)).json).toMatchObject({ ok: false, task_id: "task-1" });
  expect([(await one(PDF_URL)).code, jobs.length]).toEqual([0, 1]);
});

test("a submit is repeated when the queue was full, but not when it may have made a job", async () => {
  const busy = await setup({}, (routes) => ({ [SUBMIT]: [mineruError(-60009, "queue full"), routes[SUBMIT]] }));
  expect((await busy.one(PDF_URL)).code).toBe(0);
  const broken = await setup({}, () => ({ [SUBMIT]: status(500) }));
  expect([(await broken.one(PDF_URL)).code, broken.server.calls.length]).toEqual([1, 1]);
});

test("a job that fails in parsing is tried once more, and only once", async () => {
  const { one, jobs } = await setup({ fail: () => ({ err_code: -60010, err_msg: "解析失败" }) });
  expect([(await one(PDF_URL)).json.state, jobs.length]).toEqual(["failed", 2]);
});

test("--no-wait and a time-out give the id, and the job is collected later", async () => {
  let done = false;
  const { one, jobs } = await setup({ isDone: () => done });
  const { json } = await one(PDF_URL, "--no-wait");
  expect(json).toMatchObject({ ok: true, state: "pending", task_id: "task-1" });
  expect((await one(PDF_URL, "--timeout", "0.3")).json).toMatchObject({
    task_id: "task-1",
    failure: { kind: "timeout" },
  });
  done = true;
  expect((await one(...json.next.slice(1))).json.state).toBe("done");
  expect([(await one(PDF_URL)).json.cached, jobs.length]).toEqual([true, 1]);
});

test("a process killed while polling is resumed", PATIENTLY, async () => {
  let done = false;
  const { env, jobs } = await setup({ isDone: () => done });
  const first = start(["mineru", PDF_URL, ...QUICKLY], env);
  await vi.waitUntil(() => jobs[0]?.polls, PATIENTLY);
  first.child.kill("SIGKILL");
  await first.done;
  done = true;
  const second = await start(["mineru", PDF_URL, ...QUICKLY], env).done;
  expect([second.json.state, jobs.length]).toEqual(["done", 1]);
});

test("a process killed while uploading finishes the same upload", PATIENTLY, async () => {
  const UPLOAD = "PUT /api-upload/*";
  const { env, jobs, server, save, one } = await setup({}, (routes) => ({ [UPLOAD]: [hang, routes[UPLOAD]] }));
  const first = start(["mineru", save("a.pdf")], env);
  await vi.waitUntil(() => server.calls.some((call) => call.method === "PUT"), PATIENTLY);
  first.child.kill("SIGKILL");
  await first.done;
  expect([(await one("a.pdf")).code, jobs.length, String(jobs[0].uploaded)]).toEqual([0, 1, PDF]);
});

test("processes that run at once pay for one job", PATIENTLY, async () => {
  const { env, jobs } = await setup({}, (routes) => ({ [SUBMIT]: delayed(1500, routes[SUBMIT]) }));
  const runs = await Promise.all(
    ["mineru", "mineru", "parse-documents"].map((command) => start([command, PDF_URL, ...QUICKLY], env).done),
  );
  expect([runs.map(({ code }) => code), jobs.length]).toEqual([[0, 0, 0], 1]);
});

test("clearing the caches spares a job that was paid for", async () => {
  const { one, jobs, env } = await setup();
  const { task_id } = (await one(PDF_URL, "--no-wait")).json;
  const { store } = await context(env);
  store.clearCaches();
  expect((await one(PDF_URL)).json.state).toBe("done");
  store.clearCaches();
  expect([(await one("--task-id", task_id)).json.source, jobs.length]).toEqual([PDF_URL, 1]);
});
