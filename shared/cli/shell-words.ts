/** PowerShell takes a comma, a leading @ and a word with one dash for syntax of its own. */
const PLAIN = /^(?:-|--|(?:--\w|[\w./])[\w@%+=:./-]*)$/;
/** PowerShell ends a quotation at a typographic mark too. */
const APOSTROPHES = /['‘’‚‛]/;
/** After a variable, PowerShell trips over a brace in single quotes. */
const NEEDS_DOUBLE_QUOTES = /(['‘’‚‛{}]+)/;
const ACTS_IN_DOUBLE_QUOTES = /["“”„$`\\!]/;

/** Arguments as both a POSIX shell and PowerShell read them back. The two share no escape, so only quotes are used. */
export function shellWords(args: readonly string[]): string {
  return args.map(shellWord).join(" ");
}

function shellWord(word: string): string {
  if (PLAIN.test(word)) return word;
  if (!APOSTROPHES.test(word)) return `'${word}'`;
  if (!ACTS_IN_DOUBLE_QUOTES.test(word)) return `"${word}"`;
  // PowerShell joins quoted pieces only in a word that starts outside quotes. Where no letter can, $null is empty in both shells.
  const start = /^(?:--)?\p{L}+/u.exec(word)?.[0] ?? "";
  const pieces = word.slice(start.length).split(NEEDS_DOUBLE_QUOTES);
  return (start || "$null") + pieces.map((piece, n) => piece && (n % 2 ? `"${piece}"` : `'${piece}'`)).join("");
}
