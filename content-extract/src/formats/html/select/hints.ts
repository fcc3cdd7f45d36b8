import { type Element, wordSet } from "../tree.ts";

/** Words in a tag, class, id or role that suggest what an element is for. Tags are written `<tag>`. */
const HINT_WORDS = {
  navigation: "<nav> nav navbar navigation menu menubar submenu megamenu dropdown subnav topnav",
  footer: "<footer> footer foot contentinfo colophon legal disclaimer",
  header: "<header> header masthead topbar head",
  sidebar: "<aside> sidebar aside side complementary rail widget widgets",
  main: "<main> main maincontent primary",
  articleTag: "<article>",
  article: "article story entry blog news post articlebody",
  body: "content body text prose markdown rich richtext wysiwyg editor rte cooked",
  comment: "comment comments disqus respond commentlist cmt",
  message: "message reply replies answer answers question thread topic forum discussion postbit bbp",
  related:
    "related recommended recommend recommendations recommendation similar popular trending more latest recent hot recirc upsell also outbrain taboola",
  sharing: "share sharing social follow sharedaddy",
  advert: "ad ads advert advertisement sponsor sponsored promo promotion banner adv",
  overlay: "<dialog> dialog modal popup overlay cookie cookies consent gdpr onetrust drawer tooltip popover toast",
  signUp: "newsletter subscribe subscription signup login register signin paywall cta",
  form: "<form> <fieldset> <label> form search",
  byline: "<time> byline meta date time timestamp published dateline info",
  author: "author user username bio profile avatar poster member creator",
  caption: "<figcaption> caption credit credits",
  figure: "<figure> figure image img photo gallery video media",
  product: "product products pdp sku spec specs",
  price: "price pricing cart",
  card: "card cards item tile teaser grid listing results result excerpt",
  review: "review reviews rating testimonial testimonials",
  folded: "<details> faq faqs accordion tab tabs tabpanel collapse",
  breadcrumb: "breadcrumb breadcrumbs crumbs crumb",
  contents: "toc contents jump",
  tags: "tags tag category categories labels badge",
  paging: "pagination pager paging prev previous next",
  signature: "signature sig sign",
  quote: "<blockquote> quote blockquote tweet embed",
  title: "title headline heading subtitle",
  description: "description desc summary intro lead overview abstract details detail",
  button: "<button> button btn actions action toolbar controls tools vote",
  hero: "hero",
  filter: "filter filters facet facets sort refinement",
  carousel: "carousel slider swiper slick slide",
  narrowScreen: "mobile hide hidden print",
  ariaHidden: "<aria-hidden>",
  noscript: "<noscript>",
  listItem: "<li> <dd> <dt>",
  table: "<table>",
  link: "<a>",
  section: "<section>",
  footnote: "<#footnote> references footnotes",
};

export type Hint = keyof typeof HINT_WORDS;

function isHint(name: string): name is Hint {
  return name in HINT_WORDS;
}

export const HINTS: Hint[] = Object.keys(HINT_WORDS).filter(isHint);

const HINT_OF_WORD = new Map(HINTS.flatMap((hint, at) => [...wordSet(HINT_WORDS[hint])].map((word) => [word, at])));
const MAX_NAME_CHARS = 200;

/** What an element is called: its tag and the words of its naming attributes, and the hints among them. */
export interface Naming {
  words: string[];
  /** Indexes into `HINTS`. */
  hints: number[];
  /** Equal for elements made from one template, such as the posts of a thread. */
  template: string;
}

/** `known` saves the work for the many elements of a page that have the same names. */
export function namingOf({ tag, attrs }: Element, known: Map<string, Naming>): Naming {
  let names = attrs.class?.slice(0, MAX_NAME_CHARS) ?? "";
  for (const name of [attrs.id, attrs.role, attrs.itemprop, attrs["data-testid"]]) {
    if (name) names += ` ${name.slice(0, MAX_NAME_CHARS)}`;
  }
  const isAriaHidden = attrs["aria-hidden"] === "true";
  const key = `${tag} ${isAriaHidden} ${names}`;
  const cached = known.get(key);
  if (cached) return cached;
  const parts = `${names} ${tag.includes("-") ? tag : ""}`.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g) ?? [];
  const words = [...new Set([`<${tag}>`, ...parts.map((part) => part.toLowerCase())])];
  if (isAriaHidden) words.push("<aria-hidden>");
  const hints = words.map((word) => HINT_OF_WORD.get(word)).filter((hint) => hint !== undefined);
  const naming = { words, hints, template: `${tag}.${/[a-z_-]+/i.exec(attrs.class?.slice(0, 60) ?? "")?.[0] ?? ""}` };
  known.set(key, naming);
  return naming;
}
