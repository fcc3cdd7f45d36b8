/** Anything shorter would match ordinary words, and is no secret worth the name. */
const MIN_SECRET_LENGTH = 6;

/** Replaces each secret, as it is or as a URL or JSON would spell it. The mask is shorter, so budgets still hold. */
export function createRedactor(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll("/", "\\/")]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((redacted, secret) => redacted.replaceAll(secret, "***"), text);
}
