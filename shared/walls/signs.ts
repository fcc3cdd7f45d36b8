export type WallKind =
  "blocked" | "login_required" | "paywall" | "rate_limited" | "empty_shell" | "gone" | "server_error";

/** How one kind of wall shows itself. Any one sign is enough. All text is in lower case. */
export interface Wall {
  kind: WallKind;
  /** Completes "example.com …". */
  says: string;
  /** The sites that put it up. There, a label counts wherever it stands. */
  hosts?: readonly string[];
  /** Matches the path and query of the URL that a redirect ended at. */
  redirect?: RegExp;
  /** Header names, each with the values that mean a wall. */
  headers?: Readonly<Record<string, RegExp>>;
  /** Pieces of HTML that a protected site's ordinary pages do not have. */
  markup?: readonly string[];
  /** Telling words, which count when a sentence starts with them. */
  openings?: readonly string[];
  /** Everyday words, which count only as a whole title or heading, or as a sentence of a nearly empty page. */
  labels?: readonly string[];
  /** Weaker signs, which count only on a nearly empty page. All that are given must hold. */
  ifNearlyEmpty?: { sentence?: RegExp; markup?: RegExp };
}

const WECHAT = ["mp.weixin.qq.com"];
const XIAOHONGSHU = ["xiaohongshu.com", "xhslink.com"];

// biome-ignore format: one line a list keeps the table readable
const BOT_WALLS: readonly Wall[] = [
  {
    kind: "blocked", says: "shows a Cloudflare challenge",
    headers: { "cf-mitigated": /challenge/ },
    markup: ["_cf_chl_opt", "cf-browser-verification"],
    openings: ["enable javascript and cookies to continue", "checking your browser before accessing", "checking if the site connection is secure", "performing security verification"],
    labels: ["just a moment", "请稍候"],
  },
  {
    kind: "rate_limited", says: "limits the rate of requests through Cloudflare",
    openings: ["you are being rate limited", "error code: 1015"],
  },
  {
    kind: "blocked", says: "shows a Cloudflare block page",
    openings: ["sorry, you have been blocked", "error code: 1010", "error code: 1020", "the owner of this website has banned"],
    labels: ["attention required"],
  },
  {
    kind: "blocked", says: "shows an Akamai block page",
    markup: ["errors.edgesuite.net", "sec-if-cpt-container"],
    openings: ["you don't have permission to access", "reference #18."],
  },
  {
    kind: "blocked", says: "shows a DataDome challenge",
    headers: { "x-dd-b": /./ },
    markup: ["geo.captcha-delivery.com", "ct.captcha-delivery.com/c.js", "ct.captcha-delivery.com/i.js"],
    openings: ["please enable js and disable any ad blocker"],
  },
  {
    kind: "blocked", says: "shows a PerimeterX challenge",
    markup: ['content="px-captcha"', 'id="px-captcha"'],
    openings: ["access to this page has been denied", "press & hold to confirm"],
    labels: ["press & hold"],
  },
  {
    kind: "blocked", says: "shows an Anubis challenge",
    markup: ['id="anubis_challenge"', "/.within.website/x/cmd/anubis/"],
    openings: ["making sure you're not a bot", "正在确认你是不是机器人", "protected by anubis"],
    labels: ["oh noes"],
  },
  {
    kind: "blocked", says: "shows an Imperva challenge",
    // Protected pages load _Incapsula_Resource too, with other parameters.
    markup: ["_incapsula_resource?swudnsai", "_incapsula_resource?cwudnsai", "incapsula incident id"],
    openings: ["pardon our interruption", "incapsula incident id"],
    ifNearlyEmpty: { markup: /_incapsula_resource/ },
  },
  {
    kind: "blocked", says: "shows a Vercel checkpoint",
    headers: { "x-vercel-mitigated": /challenge|deny/ },
    openings: ["vercel security checkpoint"],
  },
  { kind: "blocked", says: "shows an AWS WAF challenge", headers: { "x-amzn-waf-action": /challenge|captcha|block/ } },
  {
    kind: "blocked", says: "shows Reddit's block page",
    openings: ["whoa there, pardner", "you've been blocked by network security", "your request has been blocked due to a network policy", "please wait for verification"],
  },
];

// biome-ignore format: one line a list keeps the table readable
const CHINESE_SITES: readonly Wall[] = [
  {
    kind: "blocked", says: "shows WeChat's verification page", hosts: WECHAT,
    redirect: /^\/mp\/wappoc_appmsgcaptcha/,
    markup: ['id="js_verify"', "secitptpage/verify"],
    openings: ["当前环境异常", "完成验证后即可继续访问"],
    labels: ["环境异常", "去验证"],
  },
  { kind: "blocked", says: "opens this page only in the WeChat app", hosts: WECHAT, openings: ["请在微信客户端打开链接"] },
  {
    kind: "gone", says: "says that the article was removed or moved", hosts: WECHAT,
    openings: ["该内容已被发布者删除", "此内容因违规无法查看", "该内容暂时无法查看", "该公众号已迁移", "此内容被投诉且经审核涉嫌侵权", "此账号已被屏蔽"],
    labels: ["参数错误"],
  },
  {
    kind: "blocked", says: "shows Zhihu's verification page", hosts: ["zhihu.com"],
    redirect: /^\/account\/unhuman/,
    markup: ['id="zh-zse-ck"', "static.zhihu.com/zse-ck/"],
    openings: ["知乎，让每一次点击都充满意义", "系统监测到您的网络环境存在异常", "您当前请求存在异常"],
  },
  { kind: "gone", says: "says that the page does not exist", hosts: ["zhihu.com"], openings: ["你似乎来到了没有知识存在的荒原"] },
  {
    kind: "blocked", says: "shows Xiaohongshu's security page", hosts: XIAOHONGSHU,
    redirect: /website-login\/(?:error|captcha)|error_code=3000(?:17|31)/,
    openings: ["访问链接异常"],
    labels: ["安全限制"],
  },
  {
    kind: "gone", says: "says that the note is not there", hosts: XIAOHONGSHU,
    openings: ["你访问的页面不见了", "当前笔记暂时无法浏览", "该笔记已被删除"],
    labels: ["页面不见了", "笔记不存在", "无法浏览"],
  },
  { kind: "login_required", says: "asks for a login", hosts: XIAOHONGSHU, labels: ["请登录", "登录后查看", "登录后查看更多"] },
  { kind: "blocked", says: "asks for a security check", hosts: ["csdn.net", "zhihu.com"], openings: ["请进行安全验证", "请完成安全验证"], labels: ["安全验证"] },
];

// biome-ignore format: one line a list keeps the table readable
const ANY_SITE: readonly Wall[] = [
  {
    kind: "rate_limited", says: "says that there were too many requests",
    openings: ["访问过于频繁", "您的访问过于频繁", "请求过于频繁", "操作过于频繁"],
    labels: ["too many requests", "429 too many requests", "rate limit exceeded"],
  },
  {
    kind: "blocked", says: "asks for proof that a person is reading",
    openings: ["verify you are human", "verifying you are human", "please verify you are a human", "please verify that you are", "please complete the security check", "our systems have detected unusual traffic", "sorry, we just need to make sure you're not a robot", "请完成下方验证", "请完成以下验证"],
    labels: ["are you a robot", "human verification", "robot check", "bot verification", "人机验证", "百度安全验证"],
    ifNearlyEmpty: { sentence: /^(?:please )?(?:solve|complete|enter) (?:the|this) (?:re)?captcha|^(?:please )?(?:confirm|prove|verify) (?:that )?you(?:'re| are) (?:not a (?:ro)?bot|(?:a )?human)|^请?(?:拖动|按住)(?:下方)?滑块|^请输入验证码.{0,4}继续/ },
  },
  { kind: "blocked", says: "denies access", labels: ["access denied", "403 forbidden", "request blocked", "request rejected", "访问被拒绝"] },
  {
    kind: "gone", says: "says that the page does not exist",
    openings: ["the requested url was not found", "the page you are looking for does", "the page you're looking for does", "the page you requested could not be found", "您访问的页面不存在", "你访问的页面不存在"],
    labels: ["404 not found", "page not found", "404 page not found", "error 404", "this page could not be found", "页面不存在", "页面未找到", "文章不存在"],
    ifNearlyEmpty: { sentence: /^(?:404 )?not found$/ },
  },
  {
    kind: "login_required", says: "asks for a login",
    openings: ["please log in to continue", "please sign in to continue", "log in to continue", "sign in to continue", "you must be logged in to view", "you must log in to", "you need to sign in", "please log in to view", "please sign in to view", "请先登录后", "请登录后查看", "登录后查看完整", "登录后即可查看"],
    labels: ["login required", "sign in required", "authentication required", "401 authorization required", "401 unauthorized", "请先登录"],
    ifNearlyEmpty: { sentence: /^(?:please |you (?:must|need to|have to) (?:be )?)?(?:log|sign)(?:ged|ed)? ?in to (?:read|view|see|access|continue)|^(?:请|需要?)?先?登录后(?:继续|查看|阅读|访问|才能)/ },
  },
  {
    kind: "login_required", says: "shows its login form",
    ifNearlyEmpty: { sentence: /^(?:(?:log|sign) ?in|登录)$/, markup: /<input[^<>]{0,300}type=["']?password/ },
  },
  {
    kind: "empty_shell", says: "sent a page that its scripts have yet to fill",
    openings: ["you need to enable javascript to run this app"],
    labels: ["loading", "加载中", "正在加载", "please enable javascript", "please enable javascript to continue", "javascript is required", "javascript is not available"],
    ifNearlyEmpty: { sentence: /^(?:loading(?:, please wait| app| content)?|(?:页面|正在)?加载中)$/, markup: /<script/ },
  },
];

/** In order of precedence: the more specific wall comes first. */
export const WALLS: readonly Wall[] = [...BOT_WALLS, ...CHINESE_SITES, ...ANY_SITE];

export const USES_COOKIES =
  /^(?:we|(?:this|our) (?:web)?site|wir|diese (?:web)?s(?:ei|i)te|nous|ce site|este sitio|utiliz(?:amos|ziamo)|usamos|questo sito|wij|мы|我们|本网?站|此网站|当サイト).{0,60}(?:cookie|store and\/or access|クッキー)/;
export const CONSENT_SUBJECT =
  /cookie|consent|accept|agree|privacy|concord|preferences|partners|personal|akzept|zustimm|stimmen|einwillig|acept|accett|同意|接受|隐私/;

export const LOGIN_PATH = /\/(?:log-?in|sign[-_]?in|authwall)(?:\.\w{3,4})?(?:\/|$)/i;

// biome-ignore format: one line a list keeps the table readable
/** What stands where the free part of an article ends. */
export const PAYWALL_OPENINGS: readonly string[] = [
  "subscribe to continue reading", "subscribe to read", "subscribe now to continue", "subscribe to keep reading", "subscribe to unlock",
  "to continue reading, subscribe", "to continue reading, please subscribe", "to continue reading this article", "to read the full story, subscribe",
  "this article is for subscribers", "this article is for paid", "this post is for paid subscribers", "this post is for paying subscribers",
  "this content is for subscribers", "this content is for members only", "this article is only available to subscribers",
  "you have reached your free article limit", "you've reached your free article limit", "keep reading with a 7-day free trial",
  "付费后可阅读", "付费后查看", "订阅后继续阅读", "订阅专栏 解锁全文", "开通vip 解锁文章", "开通会员，查看完整内容", "本内容版权为知乎及版权方所有", "试读已结束", "试读结束",
];

/** Pages that are known to hold their content in one place. Without it there is none, however long the footer. */
export interface Container {
  hosts: readonly string[];
  path: RegExp;
  markup: RegExp;
  /** How much text stands under every page of the site, walls included, where a hosted reader may keep it. */
  footerWeight?: number;
  /** What a missing container means when nothing else explains it. */
  otherwise?: Pick<Wall, "kind" | "says">;
}

export const CONTAINERS: readonly Container[] = [
  { hosts: WECHAT, path: /^\/s\b/, markup: /id=["']?js_content\b|picture_page_info_list|content_noencode/ },
  {
    hosts: XIAOHONGSHU,
    path: /^\/(?:explore|discovery\/item)\/\w/,
    markup: /id=["']?detail-(?:desc|title)\b|noteDetailMap.{0,1000}?"note"\s?:\s?\{\s?"/s,
    footerWeight: 3000,
    otherwise: { kind: "login_required", says: "sent the page without its note" },
  },
  {
    hosts: ["csdn.net"],
    path: /\/article\/details\//,
    markup: /id=["']?content_views\b/,
    otherwise: { kind: "blocked", says: "sent the page without its article" },
  },
];
