import { expect, test } from "vitest";
import { body } from "../../shared/test/fakes/server.ts";
import { cli, fake } from "../../shared/test/harness.ts";
import { verify } from "../src/index.ts";

/** Each source, then what a writer may say of it: `found`, `not_found` and `to_judge`. */
const CASES: Record<string, { source: string; found?: string[]; not_found: string[]; to_judge?: string[] }> = {
  "figures of one sentence": {
    source: `The hoist weighs 85 kg and can lift 450 kg. Tolls will rise from £2.00 to £2.50.
The first bridge was built in 1887 and collapsed in 1931. Of 3,400 residents, 71% supported it and 12% opposed it.
Net income rose 17.8% to $340.8 million compared to $289.4 million a year earlier.
Depreciation was $4.9 billion and $4.1 billion in 2031 and 2030, respectively.`,
    found: ["The hoist (1) weighs 85 kg, and (2) can lift 450 kg", "Net income was $341 million, up from $289 million"],
    not_found: ["It collapsed in 1887", "Net income was $289 million"],
    to_judge: [
      "71% were against it",
      "Depreciation was $4.1 billion in 2030",
      "Depreciation was $4.1 billion in 2031",
      "Only 12% were against it",
      "The hoist can lift up to 450 kilograms",
      "The hoist can lift up to 85 kilograms",
      "The toll goes up to £2.00",
      "Tolls rise from £2.50 to £2",
      "Tolls were previously £2",
    ],
  },
  "neighbouring sentences and sections": {
    source: `# Limits

Free accounts may send 60 requests per minute. Pro accounts may send 1,200 requests per minute.

## 3.2.0

- Startup is 40% faster.

## 3.1.0

- The wheel shrank to 1.8 MB.`,
    found: ["Pro users get 1,200 requests a minute", "Startup got 40% faster in 3.2.0"],
    not_found: [],
    to_judge: ["Free accounts get 1,200 requests a minute", "Startup got 40% faster in 3.1.0"],
  },
  "the right figure of another thing": {
    source: `# Acme

Acme has 340 employees. Its revenue was $7.25 million. Northwind led a $60 million round.
The warranty does not cover the 14 heating elements. We will not cut any corners at the Leith site.

| Office | Staff 2031 | Staff 2030 |
|---|---|---|
| Lyon | 210 | 180 |`,
    found: ["Acme had 340 employees", "According to Reuters, Acme has 340 workers"],
    not_found: [],
    to_judge: [
      "Lyon has 210 staff",
      "Acme has 340 patents",
      "Acme's profit was $7.25 million",
      "The $60 million round was led by Sequoia",
      "The warranty covers the 14 heating elements",
      'They promise to "cut any corners at the Leith site"',
      'They say "We will … cut any corners"',
      'They say "Acme has … heating elements"',
      "Lyon has 180 staff",
    ],
  },
  "a figure that only an unrelated column has": {
    source: "| Games | Points |\n|---|---|\n| 61 | 2,129 |\n| 24 | 815 |",
    not_found: ["He scored 61 points"],
  },
  "a figure said in other words": {
    source: "The council voted 9 to 4 for the power plant.\n\n# Size\n\nThe turbines will supply 41,000 homes.",
    not_found: [],
    to_judge: ["It can power 41,000 households"],
  },
  "a row with two names": {
    source:
      "| Region | Depot | Trams |\n|---|---|---|\n| North | Ash | 14 |\n| North | Elm | 24 |\n| South | Oak | 34 |",
    found: ["Elm in the North region had 24 trams"],
    not_found: [],
    to_judge: ["Elm in the South region had 24 trams"],
  },
  "a table under its introduction": {
    source: `Gaming revenue fell $76 million in 2031. ${"The weather was mild. ".repeat(8)}

Revenue, by product, was as follows:

(In millions)

| Year | 2031 | 2030 |
|---|---|---|
| Gaming | 1,546 | 1,622 |
| Devices | 552 | 730 |`,
    found: ["Gaming revenue was $1,546 million in 2031"],
    not_found: ["Gaming revenue was $552 million in 2031"],
    to_judge: ["Gaming revenue was $1,622 million in fiscal 2030"],
  },
  "what a writer may rightly add": {
    source: `# Tidal plant approved

March 14, 2031

The council voted on Thursday to approve the plant. It will open in the 2033-2034 winter, with 48 MW for €310 million.
"We are not promising cheaper bills in the first decade," the mayor said. Seals keep away from the B4 turbine.

| Item | 2030 | 2029 |
|---|---|---|
| Revenue | 84.6 | 61.2 |
| Employees | 612 | 540 |`,
    found: ["It will open in the 2033-2034 winter", "Revenue was 84.6 in 2030"],
    not_found: [
      "It will open in the 2035–36 winter",
      "The council voted on April 13 to approve the plant",
      "Revenue grew 55%",
      "About 900 seals keep away",
      'The mayor said "profits soared beyond all expectations"',
      'The mayor said "We are promising cheaper bills in the first decade"',
    ],
    to_judge: [
      "The council voted on March 13 to approve the plant",
      "It will open in the 2033–34 winter",
      'Seals show "avoidance" of the turbine',
      'The "B4 turbine" keeps seals away',
      "市长称“我们不承诺头十年电费会更便宜”",
      "Seals keep away from the Tide 900 turbine",
      "Revenue grew 38%",
      "Employees rose by 72",
      "The plant costs €6.5 million per MW",
      "There are three risks to the plant",
      "Tide 900 turbines keep seals away",
      'The so-called "great wall of the sound" was approved',
    ],
  },
  "a figure that only another passage has": {
    source: `The lease runs for 30 years, and its rent is not fixed for the first 10 years.

${"The weather was mild. ".repeat(8)}

See Note 18 for taxes.`,
    found: ["The lease runs for 30 years, and its rent is not fixed for the first 10 years"],
    not_found: ["The lease runs for 30 years, and its rent is not fixed for the first 18 weeks"],
    to_judge: ["The lease never runs for 30 years, and its rent is not fixed for the first 10 years"],
  },
  "Chinese counters against English": {
    source: `As of May 31, 2031, we had approximately 7,330 employees worldwide.

${"The weather was mild. ".repeat(8)}

Employees bought 2.5 million shares in their own name in the year 2031.`,
    to_judge: ["公司 2031 年约有 7,330 名员工"],
    not_found: ["公司 2031 年约有 8,330 名员工"],
  },
  "ways to write a number": {
    source: `We enrolled 1,842 patients at eleven sites, beginning on Nov. 5, 2019. One in five patients withdrew.
The dose was 150 mg. Each sample held 2.5 × 10<sup>6</sup> cells. The towers stand 96 m high. Uptime is 99.95%.
The trial lasted two and a half years. The error rate was 1e-3. In March 3,100 doses were given.
The pilot ran in 1999-2000 and ended on Dec. 20, 2000. Weight 84.6 was the mean.`,
    found: [
      "It enrolled about 1,800 patients",
      "They enrolled 1,842 patients at 11 sites",
      "They enrolled patients on 5 November 2019",
      "20% of patients withdrew",
      "The dose was 0.15 g",
      "The trial lasted 2.5 years",
      "The error rate was 0.001",
      "In all, 3,100 doses were given",
      "The pilot ended on December 20",
      "The mean weight was 85",
      "A sample held 2.5 million cells",
      "A sample held 2.5×10⁶ cells",
      "The towers are 96 metres high",
    ],
    not_found: [
      "Patients were enrolled at nine sites",
      "Patients were enrolled on 11 November 2019",
      "The dose was 150 g",
      "The towers are 96 feet tall",
      "Uptime is 100%",
    ],
    to_judge: ["The pilot ran in 1999–00"],
  },
  "a decimal comma": {
    source:
      "Der Umsatz stieg um 7,4 %. Nordwerk hat 12.480 Mitarbeiter. Die Dividende beträgt 2,35 €. Das Werk baut 1 250 000 Öfen. Es heißt: „Wir bauen jetzt mehr als je zuvor, und es läuft gut“.",
    found: [
      "Der Umsatz stieg um 7,4 %",
      "Nordwerk hat 12,480 Mitarbeiter",
      "Die Dividende beträgt €2.35",
      "Das Werk baut 1,25 Millionen Öfen",
    ],
    not_found: [
      "Die Dividende beträgt €35",
      "Der Umsatz stieg um 4 %",
      "Es heißt „Wir bauen jetzt weniger als je zuvor“",
    ],
    to_judge: ['Nordwerk says that "the works builds more ovens than ever"'],
  },
  Chinese: {
    source: `年末常住人口512.6万人，其中城镇人口338万人。汽车产量同比增长三成。地铁于9月28日开通，设站24座。游客有两万五千人。门票收入1亿2000万元。

海洋世界

成人票：200元

儿童票：150元`,
    found: [
      "常住人口约513万",
      "汽车产量增长30%",
      "地铁设站24座",
      "游客有2.5万人",
      "门票收入为1.2亿元",
      "海洋世界的儿童票是150元",
    ],
    not_found: ["地铁设有28个车站", "常住人口约338万"],
    to_judge: ["海洋世界的儿童票是200元"],
  },
};

test.each(Object.entries(CASES))("%s", async (_name, { source, ...verdicts }) => {
  const { url } = await fake({ "GET /": body(source, "text/markdown; charset=utf-8") });
  const expected = Object.entries(verdicts).flatMap(([verdict, all]) => all.map((text) => [`${text}.`, verdict]));
  const draft = expected.map(([text]) => `${text} [1]`).join("\n\n");
  const { claims } = (await cli(verify, ["--text", `${draft}\n\n[1] ${url}/`])).json;
  expect(Object.fromEntries(claims.map(({ text, verdict }) => [text, verdict]))).toEqual(Object.fromEntries(expected));
});
