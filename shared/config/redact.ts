/** Anything shorter would match ordinary words, and is no secret worth the name. */
const MIN_SECRET_LENGTH = 6;

/** A password such as 123456 also occurs in ids and times, and a mask there would break the JSON around it. */
function outsideNumbers(digits: string): RegExp {
  return new RegExp(`(?<![\\d.])${digits}(?!\\d|\\.\\d|\\s{0,40}[,}\\]])`, "g");
}

/** Replaces each secret, as it is or as a URL or JSON would spell it. The mask is shorter, so budgets still hold. */
export function createRedactor(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll("/", "\\/")]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const patterns = longestFirst.map((secret) => (/^\d+$/.test(secret) ? outsideNumbers(secret) : secret));
  return (text) => patterns.reduce<string>((redacted, secret) => redacted.replaceAll(secret, "***"), text);
}
