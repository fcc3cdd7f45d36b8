/** Names whose value opens something, however short it is. They are matched in snake_case. */
const SECRET_NAME =
  /(?:^|_)(?:signature|sig|hmac|jwt|otp|pwd?|pass(?:wd|word|code)?|bearer|samlresponse|signed_request|secret|credentials?|authorization|rlkey|resourcekey|(?:api|access|auth|reset|private|secret|login|activation|invite|share)_?(?:key|code|hash))$|token(?:_?hash)?$/;
/** Tokens that only say where a list goes on, or, on Xiaohongshu, who shared a public note. */
const HARMLESS_NAME = /(?:^|_)(?:page|next|continuation|pagination|cursor|xsec)_?token$/;
/** Names that are also ordinary, as in `?key=title` and `?code=404`: these count only with a random value. */
const DOUBTFUL_NAME =
  /(?:^|_)(?:key|code|ticket|tk|verify|auth|tempauth|sign|sas|nonce|invite|reset|sid|(?:j|php)?sess(?:ion)?(?:_?id)?)$/;
/** The step of a path after which a site puts its one-time key. */
const KEY_FOLLOWS =
  /^(?:(?:password|email|account)[_-]?)?(?:reset|forgot|recover|verify|verification|confirm(?:ation)?|activat(?:e|ion)|invit(?:e|ation)|magic|log-?in|sign-?in|unsubscribe|token)s?(?:[_-]?(?:password|email|link))?$/i;
const WEB_TOKEN = /\beyJ[\w-]{8,}\.[\w-]{8,}\./;
/** A link that ends at a given second is signed, whatever it calls its signature. */
const EXPIRY = /[?&](?:expires?|expiry|exp?|o?e|deadline)=(?:[12]\d{9}|[67][\da-f]{7})(?:[&#]|$)/i;
const PARAMETER = /[?&#;~]([\w.%[\]-]{1,60})=(?=([^&#;]+))/g;

/** Long, and not words with hyphens between them. */
function looksRandom(text: string): boolean {
  return (
    text.length >= 12 &&
    /[a-z]\d+[a-z]|\d[a-z]+\d|\d{12}|(?:[a-z][A-Z].*){3}/.test(text.slice(0, 200).replace(/(?<=\d)[A-Z]+(?=\d)/g, "x"))
  );
}

function isSecret(spelled: string, value: string): boolean {
  const name = spelled
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/_$/, "");
  if (HARMLESS_NAME.test(name)) return false;
  return SECRET_NAME.test(name) || (DOUBTFUL_NAME.test(name) && looksRandom(value));
}

/** Whether whoever learns this address could use it: it holds a login, a signature, a token or a reset key. */
export function isCredential(url: URL): boolean {
  if (url.username || url.password) return true;
  // A link that is wrapped in another has its marks escaped.
  const rest = (url.pathname + url.search + url.hash).replace(/%(?:3f|3d|26|2f|23)/gi, decodeURIComponent);
  if (WEB_TOKEN.test(rest)) return true;
  const parameters = [...rest.matchAll(PARAMETER)].map(([, name = "", value = ""]) => ({ name, value }));
  if (parameters.some(({ name, value }) => isSecret(name, value))) return true;
  if (EXPIRY.test(rest) && parameters.some(({ value }) => looksRandom(value))) return true;
  const steps = rest.split(/[/?#&]/);
  const opening = steps.findIndex((step) => KEY_FOLLOWS.test(step));
  return opening >= 0 && steps.slice(opening + 1, opening + 3).some((step) => !step.includes("=") && looksRandom(step));
}
