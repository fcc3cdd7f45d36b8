import { expect, test } from "vitest";
import { languageOf } from "../../text/language.ts";
import { coverage, queryTerms, termSet } from "../../text/terms.ts";

const covered = (query, text) => coverage(queryTerms(query), termSet(text));

test.each([
  ["Go", "The Go programming language"],
  ["C++", "What is new in C++23"],
  ["C#", "Records in C# 12"],
  [".NET", "ASP.NET Core routing"],
  [".NET", "学习.NET开发"],
  ["向量数据库", "如何选择一款向量数据库产品"],
  ["什么是闭包", "闭包详解"],
  ["猫", "猫粮推荐"],
  ["Vue", "Vue3入门"],
  ["Python 3", "Python 3.13 released"],
  ["node.js", "Node.js®"],
  ["cafe Zurich", "Cafés in ZÜRICH"],
  ["running libraries", "run a library"],
  ["mechanical ventilation", "a mechanical ventilator"],
  ["istanbul", "İSTANBUL"],
  ["книга", "о книгах"],
  ["مدرسة", "المَدْرَسَة"],
  ["The Who", "the who live"],
])("%s is covered by %s", (query, text) => {
  expect(covered(query, text)).toBe(1);
});

test.each([
  ["Go", "Google is good"],
  ["C++", "C# and C"],
  ["C#", "C++ and C"],
  [".NET", "a fishing net from example.net"],
  ["张三丰", "张（汉语文字）"],
  ["3.12", "3.13"],
])("%s is not in %s", (query, text) => {
  expect(covered(query, text)).toBe(0);
});

test.each([
  ["Bun vs Deno", "latin"],
  ["Kubernetes 入门教程", "zh"],
  ["東京の天気はどうですか", "ja"],
  ["서울 날씨", "ko"],
  ["Погода в Москве", "cyrillic"],
  ["A long English sentence that names 北京 once and goes on for a while", "latin"],
  ["2026 + 1", undefined],
])("%s is written in %s", (text, language) => {
  expect(languageOf(text)).toBe(language);
});
