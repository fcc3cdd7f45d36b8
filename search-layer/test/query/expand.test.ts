import { expect, test } from "vitest";
import { expandQuery } from "../../src/query/expand.ts";

test.each([
  ["Bun vs Deno", "Bun pros and cons", "Deno pros and cons"],
  ["VS Code vs. Neovim for Rust", "VS Code pros and cons", "Neovim pros and cons"],
  ["Neovim vs VS Code", "Neovim pros and cons", "VS Code pros and cons"],
  ["what is the difference between TCP and UDP?", "TCP pros and cons", "UDP pros and cons"],
  ["Redis 和 Memcached 的区别", "Redis 优缺点", "Memcached 优缺点"],
  ["微信vs支付宝哪个好", "微信 优缺点", "支付宝 优缺点"],
])("%s also asks about each side", (query, ...sides) => {
  expect(expandQuery(query, "comparison")).toEqual([query, ...sides]);
});

test("aliases are spelled out, but not inside other names", () => {
  expect(expandQuery("k8s ingress", "none")).toEqual(["k8s ingress", "Kubernetes ingress"]);
  expect(expandQuery("k8s入门", "none")).toEqual(["k8s入门", "Kubernetes入门"]);
  expect(expandQuery("Node.js pg_dump ts-node", "none")).toEqual(["Node.js pg_dump ts-node"]);
});

test("sub-queries suit the intent and the language, and repeat nothing", () => {
  expect(expandQuery("Deno latest release", "status")).toEqual(["Deno latest release", "Deno roadmap"]);
  expect(expandQuery("Vue 官网", "resource")).toEqual(["Vue 官网", "Vue 官方文档"]);
  expect(expandQuery("Hacker News API", "resource")).toContain("Hacker News API official documentation");
});

test("the query comes first as typed, among five at most", () => {
  const query = "a1  vs b1 vs c1 vs d1 vs e1 vs f1";
  const queries = expandQuery(query, "comparison");
  expect(queries[0]).toBe(query);
  expect(queries).toHaveLength(5);
});
