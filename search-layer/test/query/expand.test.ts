import { expect, test } from "vitest";
import { expandQuery } from "../../src/query/expand.ts";

test.each([
  ["Bun vs Deno", "Bun pros and cons", "Deno pros and cons"],
  ["VS Code vs. Neovim for Rust", "VS Code for Rust", "Neovim for Rust"],
  ["Bun 和 Deno 启动速度对比", "Bun 启动速度", "Deno 启动速度"],
  ["Neovim vs VS Code", "Neovim pros and cons", "VS Code pros and cons"],
  ["what is the difference between TCP and UDP?", "TCP pros and cons", "UDP pros and cons"],
  ["Redis 和 Memcached 的区别", "Redis 优缺点", "Memcached 优缺点"],
  ["微信vs支付宝哪个好", "微信 优缺点", "支付宝 优缺点"],
])("%s also asks about each side", (query, ...sides) => {
  expect(expandQuery(query, "comparison")).toEqual([query, ...sides]);
});

test.each([
  ["bun vs deno startup time", "startup time"],
  ["Bun vs Deno Startup Time", "Startup Time"],
  ["startup time of Bun vs Deno", "startup time"],
  ["which is faster, Bun or Deno", "faster"],
  ["Python list vs tuple memory usage", "memory usage"],
  ["Rust Rc vs Arc", "Rust"],
  ["Rust Rc vs Arc performance", "Rust"],
  ["Rust: Box vs Rc vs Arc", "Rust"],
  ["rust Rc vs Arc", "rust"],
  ["Rc vs Arc in Rust", "Rust"],
  ["difference between Java HashMap and Hashtable", "Java"],
  ["Rust 中 Rc 和 Arc 的区别", "Rust"],
  ["苹果手机和平板的区别", "苹果"],
  ["Python 3.12 vs 3.13 performance", "Python"],
  ["alternatives to Notion for teams", "to Notion for teams"],
  ["微信和支付宝手续费对比", "手续费"],
  ["小米和华为拍照对比", "拍照"],
])("every sub-query of %s keeps its subject and aspect", (query, aspect) => {
  expect(expandQuery(query, "comparison").slice(1)).toEqual(Array(2).fill(expect.stringContaining(aspect)));
});

test("aliases are spelled out, but not inside other names", () => {
  expect(expandQuery("k8s ingress", "none")).toEqual(["k8s ingress", "Kubernetes ingress"]);
  expect(expandQuery("k8s入门", "none")).toEqual(["k8s入门", "Kubernetes入门"]);
  expect(expandQuery("Node.js pg_dump ts-node", "none")).toEqual(["Node.js pg_dump ts-node"]);
});

test("sub-queries suit the intent and the language, and repeat nothing", () => {
  expect(expandQuery("Deno latest release", "status")).toEqual(["Deno latest release", "Deno roadmap"]);
  expect(expandQuery("static site generator", "exploratory")).toContain("static site generator overview");
  expect(expandQuery("Vue 官网", "resource")).toEqual(["Vue 官网", "Vue 官方文档"]);
  expect(expandQuery("Hacker News API", "resource")).toContain("Hacker News API official documentation");
});

test("the query comes first as typed, among five at most", () => {
  const query = "a1  vs b1 vs c1 vs d1 vs e1 vs f1";
  const queries = expandQuery(query, "comparison");
  expect(queries[0]).toBe(query);
  expect(queries).toHaveLength(5);
});
