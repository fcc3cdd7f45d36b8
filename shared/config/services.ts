export interface SettingSpec {
  /** Environment variables, the preferred name first. */
  env: readonly string[];
  help: string;
  secret?: boolean;
}

export interface Rate {
  requests: number;
  perMs: number;
}

export interface ServiceSpec {
  label: string;
  /** The vendor's base URL. Absent when only the user can name one. */
  url?: string;
  /** Whether a key is needed, only raises limits, or does not exist. */
  key: "required" | "optional" | "none";
  /** Where the key goes; a Bearer token when absent. */
  auth?: { header: string } | { query: string };
  /** Where to get a key. */
  signup?: string;
  /** Names beside <SERVICE>_API_KEY and <SERVICE>_API_URL. */
  keyEnv?: readonly string[];
  urlEnv?: readonly string[];
  /** Variables that people also keep for chat. A key from one is used only when its source is named or `enabled`. */
  chatKeyEnv?: readonly string[];
  /** It asks its callers for an address, and allows more to those that give one. No other gets the `contact` setting. */
  wantsContact?: boolean;
  /** Stays off until the user sets `enabled`. */
  optIn?: boolean;
  /** With no key of its own, it uses this service's key together with that key's URL. */
  borrows?: string;
  rate?: Rate;
  options?: Record<string, SettingSpec>;
}

const perSecond = (requests: number): Rate => ({ requests, perMs: 1000 });

/** The one table behind configuration, doctor, redaction and the docs. A key here is the name in search.json. */
const TABLE = {
  exa: {
    label: "Exa",
    url: "https://api.exa.ai",
    key: "required",
    auth: { header: "x-api-key" },
    signup: "https://dashboard.exa.ai",
    urlEnv: ["EXA_API_BASE"],
    rate: perSecond(10),
  },
  exa_mcp: { label: "Exa's hosted MCP", url: "https://mcp.exa.ai/mcp", key: "none", rate: perSecond(2) },
  tavily: {
    label: "Tavily",
    url: "https://api.tavily.com",
    key: "optional",
    signup: "https://app.tavily.com",
    rate: { requests: 100, perMs: 60_000 },
    options: {
      keyCooldownSeconds: { env: ["TAVILY_KEY_COOLDOWN_SECONDS"], help: "How long a rate-limited key rests" },
    },
  },
  brave: {
    label: "Brave",
    url: "https://api.search.brave.com/res/v1",
    key: "required",
    auth: { header: "x-subscription-token" },
    signup: "https://api-dashboard.search.brave.com",
    keyEnv: ["BRAVE_SEARCH_API_KEY"],
    rate: perSecond(50),
  },
  grok: {
    label: "Grok",
    url: "https://api.x.ai/v1",
    key: "required",
    signup: "https://console.x.ai",
    borrows: "xai",
    options: {
      model: { env: ["GROK_MODEL"], help: "The model to ask" },
      api: { env: ["GROK_API"], help: "`responses` or `chat`; detected when absent" },
      searches: { env: ["GROK_SEARCHES"], help: "`true` if this relay searches the web by itself" },
    },
  },
  xai: {
    label: "xAI",
    url: "https://api.x.ai/v1",
    key: "required",
    signup: "https://console.x.ai",
    urlEnv: ["XAI_BASE_URL"],
    borrows: "grok",
    options: {
      model: { env: ["XAI_MODEL"], help: "The model that searches X" },
      timeout: { env: ["XAI_TIMEOUT"], help: "Milliseconds to wait for an X search" },
    },
  },
  duckduckgo: { label: "DuckDuckGo", url: "https://html.duckduckgo.com", key: "none", rate: perSecond(2) },
  wikipedia: {
    label: "Wikipedia",
    url: "https://en.wikipedia.org",
    key: "none",
    wantsContact: true,
    rate: perSecond(3),
  },
  searxng: {
    label: "SearXNG",
    key: "none",
    urlEnv: ["SEARXNG_URL"],
    options: {
      startCommand: { env: ["SEARXNG_START_COMMAND"], help: "A command that starts the server when it is down" },
    },
  },
  serper: {
    label: "Serper",
    url: "https://google.serper.dev",
    key: "required",
    auth: { header: "x-api-key" },
    signup: "https://serper.dev",
  },
  firecrawl: {
    label: "Firecrawl",
    url: "https://api.firecrawl.dev/v2",
    key: "optional",
    signup: "https://firecrawl.dev",
  },
  kimi: {
    label: "Kimi",
    url: "https://api.moonshot.ai/v1",
    key: "required",
    signup: "https://platform.kimi.ai",
    keyEnv: ["MOONSHOT_API_KEY"],
    chatKeyEnv: ["MOONSHOT_API_KEY"],
  },
  minimax: {
    label: "MiniMax",
    url: "https://api.minimax.io/v1",
    key: "required",
    signup: "https://platform.minimax.io",
    keyEnv: ["MINIMAX_CODE_PLAN_KEY", "MINIMAX_CODING_API_KEY"],
    chatKeyEnv: ["MINIMAX_API_KEY"],
  },
  baidu: {
    label: "Baidu",
    url: "https://qianfan.baidubce.com",
    key: "required",
    signup: "https://console.bce.baidu.com/qianfan",
    keyEnv: ["QIANFAN_API_KEY"],
    chatKeyEnv: ["QIANFAN_API_KEY"],
  },
  bocha: { label: "Bocha", url: "https://api.bochaai.com", key: "required", signup: "https://open.bochaai.com" },
  zhipu: {
    label: "Zhipu",
    url: "https://open.bigmodel.cn",
    key: "required",
    signup: "https://open.bigmodel.cn",
    keyEnv: ["ZHIPUAI_API_KEY"],
    chatKeyEnv: ["ZHIPU_API_KEY", "ZHIPUAI_API_KEY"],
    options: {
      engine: {
        env: ["ZHIPU_ENGINE"],
        help: "`search_std` (default), `search_pro`, `search_pro_sogou` or `search_pro_quark`",
      },
    },
  },
  zhihu: {
    label: "Zhihu",
    url: "https://developer.zhihu.com",
    key: "required",
    signup: "https://developer.zhihu.com",
    keyEnv: ["ZHIHU_ACCESS_SECRET"],
  },
  perplexity: {
    label: "Perplexity",
    url: "https://api.perplexity.ai",
    key: "required",
    signup: "https://www.perplexity.ai/account/api",
    chatKeyEnv: ["PERPLEXITY_API_KEY"],
  },
  parallel: {
    label: "Parallel",
    url: "https://search.parallel.ai/mcp",
    key: "optional",
    auth: { header: "x-api-key" },
    signup: "https://platform.parallel.ai",
  },
  anysearch: { label: "AnySearch", url: "https://api.anysearch.com", key: "optional", signup: "https://anysearch.com" },
  bing: { label: "Bing's feeds", url: "https://www.bing.com", key: "none", optIn: true },
  google: { label: "Google's result pages, in a browser", url: "https://www.google.com", key: "none" },
  google_news: { label: "Google News", url: "https://news.google.com", key: "none", optIn: true },
  arxiv: { label: "arXiv", url: "https://export.arxiv.org", key: "none", rate: { requests: 1, perMs: 3000 } },
  crossref: {
    label: "Crossref",
    url: "https://api.crossref.org",
    key: "none",
    wantsContact: true,
    rate: perSecond(1),
    options: { mailto: { env: ["CROSSREF_MAILTO"], help: "A contact address, which triples Crossref's rate" } },
  },
  openalex: { label: "OpenAlex", url: "https://api.openalex.org", key: "optional", signup: "https://openalex.org" },
  semantic_scholar: {
    label: "Semantic Scholar",
    url: "https://api.semanticscholar.org",
    key: "required",
    auth: { header: "x-api-key" },
    signup: "https://www.semanticscholar.org/product/api",
    rate: perSecond(1),
  },
  pubmed: {
    label: "PubMed",
    url: "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    key: "optional",
    auth: { query: "api_key" },
    rate: perSecond(3),
  },
  github: {
    label: "GitHub",
    url: "https://api.github.com",
    key: "optional",
    signup: "https://github.com/settings/tokens",
    keyEnv: ["GITHUB_TOKEN", "GH_TOKEN"],
  },
  gitlab: {
    label: "GitLab",
    url: "https://gitlab.com/api/v4",
    key: "optional",
    auth: { header: "private-token" },
    signup: "https://gitlab.com/-/user_settings/personal_access_tokens",
    keyEnv: ["GITLAB_TOKEN"],
  },
  osv: { label: "OSV", url: "https://api.osv.dev", key: "none" },
  x_oembed: { label: "X's oEmbed", url: "https://publish.x.com", key: "none" },
  hackernews: { label: "Hacker News (Algolia)", url: "https://hn.algolia.com/api/v1", key: "none" },
  hackernews_firebase: { label: "Hacker News (Firebase)", url: "https://hacker-news.firebaseio.com/v0", key: "none" },
  v2ex: {
    label: "V2EX",
    url: "https://www.v2ex.com",
    key: "optional",
    signup: "https://www.v2ex.com/settings/tokens",
    keyEnv: ["V2EX_TOKEN"],
  },
  reddit: {
    label: "Reddit",
    url: "https://oauth.reddit.com",
    key: "none",
    options: {
      clientId: { env: ["REDDIT_CLIENT_ID"], help: "The id of an approved Reddit app" },
      clientSecret: { env: ["REDDIT_CLIENT_SECRET"], help: "That app's secret", secret: true },
    },
  },
  arctic_shift: {
    label: "Arctic Shift",
    url: "https://arctic-shift.photon-reddit.com",
    key: "none",
    rate: perSecond(2),
  },
  stackexchange: {
    label: "Stack Exchange",
    url: "https://api.stackexchange.com/2.3",
    key: "optional",
    auth: { query: "key" },
    signup: "https://stackapps.com",
  },
  mineru: {
    label: "MinerU",
    url: "https://mineru.net",
    key: "required",
    signup: "https://mineru.net/apiManage",
    keyEnv: ["MINERU_TOKEN"],
    urlEnv: ["MINERU_API_BASE"],
  },
  rerank: {
    label: "The reranker",
    key: "optional",
    options: {
      model: { env: ["RERANK_MODEL"], help: "The model to ask for; with the URL `local`, a model's folder" },
      timeout: { env: ["RERANK_TIMEOUT"], help: "Seconds to wait for it; default 15" },
      private: { env: ["RERANK_PRIVATE"], help: "`true` lets a hosted one see local files and private pages" },
    },
  },
  huggingface: { label: "Hugging Face", url: "https://huggingface.co", key: "none", urlEnv: ["HF_ENDPOINT"] },
  wayback: { label: "Wayback Machine", url: "https://archive.org", key: "none" },
} satisfies Record<string, ServiceSpec>;

/** In place of the reranker's URL: the model runs on this machine. */
export const LOCAL_RERANKER = "local";

export type ServiceId = keyof typeof TABLE;
export const SERVICES: Readonly<Record<ServiceId, ServiceSpec>> = TABLE;

export function isServiceId(name: string): name is ServiceId {
  return Object.hasOwn(SERVICES, name);
}

export const SERVICE_IDS: readonly ServiceId[] = Object.keys(SERVICES).filter(isServiceId);

export function envNamesOf(id: ServiceId): { keys: string[]; url: string[]; enabled: string[] } {
  const prefix = id.toUpperCase();
  const { keyEnv = [], urlEnv = [] } = SERVICES[id];
  return {
    keys: [`${prefix}_API_KEYS`, `${prefix}_API_KEY`, ...keyEnv],
    url: [`${prefix}_API_URL`, ...urlEnv],
    enabled: [`${prefix}_ENABLED`],
  };
}

/** Whether a service's key was set up for chat, and the user has not said that search may spend it. */
export function hasOnlyChatKey({
  id,
  origins,
}: {
  id: ServiceId;
  origins: { keys?: string; enabled?: string };
}): boolean {
  const [variable = ""] = origins.keys?.split(" ") ?? [];
  return !origins.enabled && (SERVICES[id].chatKeyEnv?.includes(variable) ?? false);
}
