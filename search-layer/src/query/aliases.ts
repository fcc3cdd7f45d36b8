/** Short forms with one common meaning, and the name that pages use. */
const ALIASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    a11y: "accessibility",
    cpp: "C++",
    csharp: "C#",
    dotnet: ".NET",
    gcp: "Google Cloud",
    golang: "Go",
    i18n: "internationalization",
    js: "JavaScript",
    k8s: "Kubernetes",
    l10n: "localization",
    mongo: "MongoDB",
    nodejs: "Node.js",
    o11y: "observability",
    pg: "PostgreSQL",
    postgres: "PostgreSQL",
    py: "Python",
    sklearn: "scikit-learn",
    ts: "TypeScript",
    vscode: "Visual Studio Code",
    wasm: "WebAssembly",
  }),
);

/** The query with short forms spelled out. Parts of file names and identifiers (`Node.js`, `pg_dump`) stay. */
export function withAliases(query: string): string {
  return query.replace(/[\w./@:-]+/g, (word) => ALIASES.get(word.toLowerCase()) ?? word);
}
