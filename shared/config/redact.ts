/** Anything shorter would match ordinary words, and is no secret worth the name. */
const MIN_SECRET_LENGTH = 6;

/** A password such as 123456 also occurs in ids and times, and a mask there would break the JSON around it. */
function outsideNumbers(digits: string): RegExp {
  return new RegExp(`(?<![\\d.])${digits}(?!\\d|\\.\\d|\\s{0,40}[,}\\]])`, "g");
}

/** A word or a short number, as weak passwords are, or what local model servers tell users to give as a key. */
const ORDINARY = /^(?:\p{L}\p{Ll}{0,14}\d{0,3}|\p{Lu}{1,15}|\d{1,8}|lm-studio|not-needed|(?:sk-)?no-key-required)$/u;

/** Whether a page may hold this text without knowing our secret. Masking it there would rewrite the evidence. */
export function isOrdinary(secret: string): boolean {
  return ORDINARY.test(secret);
}

/** Markdown puts a backslash before a mark, and JSON doubles that. */
function withEscapes(spelling: string): RegExp {
  return new RegExp(
    spelling.replace(/[!-/:-@[-`{-~]/g, (mark, at) => `${at > 0 ? "\\\\{0,3}" : ""}\\${mark}`),
    "g",
  );
}

/** Replaces each secret, as it is or as a URL, JSON or Markdown would spell it. The mask is shorter, so budgets still hold. */
export function createRedactor(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, encodeURIComponent(secret)]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const patterns = longestFirst.map((secret) => (/^\d+$/.test(secret) ? outsideNumbers(secret) : withEscapes(secret)));
  return (text) => patterns.reduce((redacted, secret) => redacted.replace(secret, "***"), text);
}
