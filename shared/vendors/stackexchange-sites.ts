import { bareDomain, onDomain } from "../text/canonical-url.ts";

/** Their subdomains are sites of their own, such as ru.stackoverflow.com. */
export const STACK_EXCHANGE_DOMAINS = `stackoverflow.com stackexchange.com superuser.com serverfault.com askubuntu.com
  mathoverflow.net stackapps.com`.split(/\s+/);

/** The API's `site` for a host. Undefined when the host is none of the network's sites. */
export function stackexchangeSite(host: string): string | undefined {
  const domain = bareDomain(host);
  const isSite = domain !== "stackexchange.com" && STACK_EXCHANGE_DOMAINS.some((parent) => onDomain(domain, parent));
  return isSite ? domain.replace(/(?<!^meta)\.stackexchange\.com$|\.com$/, "") : undefined;
}
