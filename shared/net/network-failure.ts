import { codeOf, Failure, messageOf } from "../failure.ts";
import { refusedReply } from "./reply.ts";

export function networkFailure(error: unknown, what: string, unsent: boolean): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error) ?? "";
  const { cause = messageOf(error) || code, hint } = CAUSES.find(({ codes }) => codes.test(code)) ?? {};
  return new Failure("network", `${what}: ${cause}`, { hint, unsent, cause: error });
}

/** What an error of undici's means: a request that it would not send, a reply that it refused, or a broken connection. */
export function exchangeFailure(error: Error, host: string, hasHead: boolean): Failure {
  if (error.name === "InvalidArgumentError") return networkFailure(error, `Cannot send a request to ${host}`, true);
  // undici gives this name to any fault in a head that has stated a length.
  if (!hasHead && error.name === "ResponseContentLengthMismatchError")
    return refusedReply(host, "its head is malformed, or states its length twice");
  const isRefused = /^(?:HTTPParser|HeadersOverflow)Error$/.test(error.name) && !/EOF/.test(error.message);
  return isRefused
    ? refusedReply(host, error.message)
    : networkFailure(error, `The connection to ${host} broke`, false);
}

/** By the error's code; the first that matches. */
const CAUSES: readonly { codes: RegExp; cause?: string; hint?: string }[] = [
  { codes: /ENOTFOUND|EAI_AGAIN/, cause: "the name does not resolve" },
  {
    codes: /UNABLE_TO_VERIFY_LEAF_SIGNATURE/,
    cause: "the server does not send the intermediate certificate that signed its own",
    hint: "A browser may fetch that by itself: try --engine browser. Or name the issuer's certificate, or that of a proxy that signs your traffic, in NODE_EXTRA_CA_CERTS.",
  },
  {
    codes: /CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/,
    hint: "Check this machine's clock. If it is right, use another source.",
  },
  { codes: /CERT_ALTNAME_INVALID/, hint: "Its certificate is for another name. Check the address." },
  {
    codes: /CERT|SELF_SIGNED|UNABLE_TO/,
    hint: "Its certificate is not trusted. If a proxy signs your traffic, set NODE_EXTRA_CA_CERTS.",
  },
  { codes: /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, cause: "it does not speak TLS there", hint: "Try http://." },
];
