import { anyOf, type Cues } from "./cues.ts";

export const ENGLISH: Cues = {
  terms: anyOf(
    /\bvs ?(?:code|codium|20[12]\d|studio)\b|\b(?:in|for|with|using) vs\b(?! cod)|^vs\b|\bvs$/,
    /\b(?:hacker|fake|google|apple) news\b|\bnews ?(?:aggregat|feed|reader|api|app|media)\w*/,
    /\b(?:git|systemctl) status\b|(?<=\b(?:http|exit|response|\d{3}) )status\b|\bstatus(?= (?:codes?|bars?|line|\d{3})\b)/,
    /[:@-]latest\b|\blatest tag\b|\brecently used\b|\bcurrent (?:director|user|thread|branch|time|date)\w*|\bprogress (?:bars?|indicators?)\b/,
    /\b(?:roadmap|changelog|release notes|status (?:report|page)|press release|documentation) (?:templates?|generators?|tools?|formats?|software)\b/,
    /\b(?:sql|windows|apt|apt-get|brew|npm|batch|bulk|for) updates?\b|\bupdate (?:statement|query)\b/,
    /\bcompare[- ]and[- ]\w+|\b(?:string|date) comparisons?\b|\bcomparison (?:operator|function)s?\b|\b(?:bitwise|logical) or\b|\bor (?:operator|not)\b/,
    /\bgoogle docs\b|\bgithub (?:actions?|pages|copilot)\b|\bgitlab ci\b|\bbreaking(?= changes?\b)/,
  ),
  howTo:
    /\bhow (?:to|(?:do|can|should|would) (?:i|you|we|one))\b(?! (?:choose|decide|pick) between)|\b(?:steps|ways?) to\b|\bsteps for\b|\bstep[- ]by[- ]step\b/,
  definition: anyOf(
    /^(?:define|definition of|meaning of)\b|\b(?:meaning|definition)(?:$| (?:of|in)\b)|^what (?:does|do) .+ (?:mean|stand for)\b/,
    /^what(?: is|'s) an? (?!good|better|recent|current)|^what is (?!new|next|changing|happening|going|better|the|.* (?:vs|or|latest|now|today)\b)\S+(?: \S+)?$/,
  ),
  task: anyOf(
    /^(?:add|build|change|check|clone|compile|configure|connect|convert|create|debug|delete|deploy|disable|enable|export|fix|generate|implement|import|install|integrate|learn|make|merge|migrate|mount|parse|publish|pull|push|remove|rename|replace|reset|resize|restore|run|set ?up|solve|undo|uninstall|update|upgrade|upload|use|write|resolve|writing|creating|generating|hosting|publishing) (?!(?:systems?|management|tools?|cases?|of|on|sort|or|and)\b|.*\b(?:vs|versus|official)\b|(?:\S+ )?(?:api|docs|documentation)$(?<!ing .*))/,
    // A verb we do not list still shows by the article after it: "tie a bow tie".
    /^(?!(?:is|was|are|has|does|did|can|will|should|what's|why|when|in|on|of|for|to|as|at|with|about|not|once)\b)[a-z]+ (?:an?|my|your) (?!.*\b(?:vs|or)\b)/,
  ),
  resource: anyOf(
    /\bofficial\b(?! (?:statement|announce|response))|\b(?:home ?|front )page\b|\b(?:web ?site|portal)$|^https?:\/\/\S+$/,
    /\b(?:docs|documentation|manual|handbook|datasheet|man page|spec|specification|whitepaper|cheat ?sheet)(?:$| (?:for|of|on|page|site|pdf|v?\d))/,
    /\b(?:api|language|cli|command) (?:reference|docs|documentation)\b|^(?:rfc|pep|arxiv|doi)[ :-]?\d[\d./]*(?: text)?$/,
    /^download (?!an? |files?\b|.* (?:with|using|via|in) )|\bdownloads?(?:$| (?:for|page|link|free|windows|mac|linux|\d))|\b(?:installer|iso|apk|pdf download)(?:$| for)/,
    /^github (?!vs|or|and)[\w./-]+$|(?<!\b(?:to|vs|vs\.|or|and|with|from|than|is) )\b(?:github|gitlab|repo|repository|source code)$|\b(?:repo|repository|source code) (?:for|of)\b/,
    /\b(?:npm|pypi|nuget|maven|cran) (?:package|page)\b|^\S+ on (?:npm|pypi)$|^get \S+(?: \S+)? for (?:windows|linux|mac|android|ios)|(?<!\b(?:vs|vs\.|or|and|to|with|than|is) )\b(?:pypi|arxiv|hugging ?face|wikipedia|app store|crates\.io|crate|docker hub|docker image|marketplace|model card)$/,
    /\b(?:log ?in|sign ?in|sign ?up)(?: page)?$|\b(?:pricing|status|download|careers?) page\b|^where (?:to|can i) (?:download|get|find)\b|\b(?:paper|book) pdf\b/,
  ),
  news: anyOf(
    /\bnews(?:$| (?:today|now|about|on|from|in|for|of|this|last|update|roundup|digest|recap|headline|stories|20\d\d))|^news\b|\b(?:latest|recent|top|world|local) (?:\w+ )?news\b|\btop stories\b|\b(?:weekly|daily|monthly) (?:\w+ ){0,2}(?:roundup|digest|recap|briefing)\b|\b(?:acquires|unveils|resigns|sues|lays off|steps down|arrested|indicted)\b|\bheadlines?$|\bbreaking\b|\b(?:yesterday|tonight|overnight)\b|\btoday's\b|\btoday$|\bthis (?:morning|afternoon|evening|week(?:end)?|month)\b/,
    /\b(?:last|past) (?:night|week(?:end)?|month|(?:few|\d+) (?:hours|days|weeks))\b|\bjust (?:announced|released|launched|happened|in)\b/,
    /\bannounce(?:s|d|ments?)\b|\bwhat(?:'s| is)? (?:happened|happening|going on)\b(?!.*\b1\d{3}\b)|\b(?:recent|current|latest) (?:events|incidents?|outages?)\b|\bpress release\b/,
  ),
  status: anyOf(
    /\b(?:latest|newest|most recent|upcoming)\b|\bnext (?:\S+ ){0,2}(?:release|version)\b|\bchanges in \S+ v?\d|\d (?:release|(?:_ )?changes)$|\b(?:current|present) (?:\S+ ){0,2}(?:state|status|version|release|stable|lts|situation)\b|\bstatus(?:$| (?:of|update|in|20\d\d)\b)|\bstate of\b/,
    /\b(?:where are we (?:with|on)|roadmap|changelog|release (?:notes|date|schedule)|end[- ]of[- ](?:life|support)|eol)\b|\bprogress(?:$| (?:on|of|in|towards?|report|update|so far|20\d\d)\b)|\bupdates?(?:$| on\b| 20\d\d)/,
    /\bwhat(?:'s| is|s)? (?:new|changed|next)\b|\bnew (?:features|in)\b|\brecent(?:ly)?\b|\bwhere .+ stands?\b|\bhow (?:far along|close (?:is|are))\b|\b(?:yet|so far|anymore|now|currently)$/,
    /^(?:is|are|does|do|has|have) .+\b(?:reached|finished|added|adopted|still|now|dead|deprecated|maintained|abandoned|discontinued|gone|available|supported|fixed|stable|released|shipped|landed|launched|merged|passed|approved|out|down|ready)\b|\bwhen will\b|^(?:has|have) \S+ .*\b(?:\w{3,}ed|been)\b/,
  ),
  comparison: anyOf(
    /\S (?:vs\.?|versus) \S|\bcompare[ds]\b|\bcomparisons?(?:$| (?:of|between|with|chart|table|for|20\d\d)\b|:)|^compar(?:e|ing) (?!two|2).*(?: and | with | to |,)|\bcompare (?:to|with)\b|\bdifferences? (?:between|of|from)\b|\bdifferences?$/,
    /\bdiffer(?:s|ent)? from\b|\bdiffer$|\bhow (?:do|does|is|are) .+ (?:compare|differ|different)\b|^should .+ (?:switch|move|migrate) (?:from|to)\b|\bcompetitors$|\bside by side\b|\bsimilarities\b|\b(?:better|worse|faster|slower|cheaper|safer|easier|healthier|(?:more|less) \w+) than\b|\bpros (?:and|&) cons\b|\btrade-?offs?\b/,
    /\bwhich (?:\w+ ){0,2}(?:is|are|has) (?:the )?(?:\w+er|best|more|less|worse)\b|\b(?:choose|choosing|decide|pick) between\b|\balternatives?(?:$| (?:to|for)\b)|\bhead[- ]to[- ]head\b/,
    /^(?:should|which)\b.* or |\bor\b.*\b(?:which|better|best)\b|\badvantages? .*\bover\b|\binstead of\b|\b(?:choose|pick|prefer|use) .+ over\b|\bstack up\b|\bagainst\b.*\b(?:benchmarks?|performance|speed)\b/,
  ),
  tutorial: anyOf(
    /\b(?:tutorials?|walkthrough|quick ?start|get(?:ting)? started|first steps|for beginners|from scratch|crash course|how-to|recipes?|troubleshoot\w*|instructions)\b|\bguide(?:$| (?:to|for|on)\b)|\bexamples?$/,
    /^(?:building|configuring|creating|debugging|deploying|fixing|implementing|installing|migrating|setting up|upgrading|using|writing) /,
    /\b(?:not (?:working|found|loading|starting|responding)|(?:won't|doesn't|can't|cannot|unable to|fails? to|failed to) \w+|permission denied|workaround|stuck (?:at|on|in)|keeps \w+ing)\b|\b(?:fix|setup)$/,
  ),
  survey: anyOf(
    /\b(?:overview|ecosystem|landscape|survey|trends|use cases|deep dive|(?:everything|all) about|future of|history of|approaches|best practices)\b/,
    /^(?:what are (?:the |some )?)?(?:best|top|good|popular)\b|^(?:tell me about|explore)\b|\b(?:options|techniques|strategies|challenges|applications) (?:for|of|in)\b/,
  ),
  factual: anyOf(
    /^(?:what|what's|who|whom|whose|when|where|why|which|how|is|are|was|were|does|do|did|can|explain)\b/,
    /\b(?:default|maximum|minimum|max|average|syntax|formula|population|capital|distance|(?:boiling|melting|freezing) point|stands for|explained|acronym|largest|tallest|longest|highest|oldest|smallest|deepest)\b/,
    /\b(?:height|length|size|speed|age|weight|mass|density|cost|price|author|founder|inventor|number|date|symbol|code|value|area|depth|language|currency|ceo|president|director|owner|origin|cause|purpose|definition|location|temperature|volume) (?:of|for|in)\b|\b(?:limit|height|age|size|port|code|weight|number|format|complexity|inventor|founder|author|date|bytes|length|price|cost|ceo|range|value)$/,
  ),
  faint: {
    // A lawsuit is written with "v" too, and weighs nothing.
    comparison:
      /^(?!.*\b(?:case|ruling|court|decision|verdict|opinion|summary|lawsuit)\b)(?:\S+ ){1,3}(?:v|or) \S|\S \S+ benchmarks?$|\w+er (?:\w+ )?than\b/,
    status:
      /^current .*(?:rates?|prices?|levels?|rules|policy|records?)\b|\b(?:outlook|forecast|timeline for|adoption|support for|browser support)\b/,
    news: /\b(?:launches|releases|raises|bans|wins|dies|buys) \S|\b(?:outage|layoffs|earnings|results|outcome|recap|rumou?rs)(?: 20\d\d)?$/,
    tutorial:
      /\b(?:\w*error|when \w+ing|too (?:large|many|long)|refused|timed out|crash(?:es|ing)|\w+exception|install(?:ation)?|configur\w+|setup|set up|fix|failed|migrate|convert|disable|enable|delete|remove|example)\b|^(?:get|find|list|read|send|sort|compare|download|copy|center|kill|cook|bake|clean|repair|edit|print|split|join|extract|calculate|diff|revert|backup|sync|rebase|squash|compress|encrypt|rotate|schedule|automate|train|test|mock|validate|serve|host|secure|optimi[sz]e|speed up|reduce|increase|stop|prevent|recover|transfer|record|draw|plot|scrape|fetch|handle|cancel|renew|apply|grow|reverse|filter|loop|iterate|format|pin|show|hide|turn o(?:n|ff)) |\S in (?:python|java|javascript|typescript|go|rust|bash|css|excel|sql|react|vim)$/,
    resource:
      /\b(?:api|sdk|npm(?= \S+$|$)|github|docs|arxiv|mdn|jobs|careers|pricing|dashboard|console|edition|pdf|dataset|paper|extension|rfc ?\d+|link to)\b|\b(?:online|site|playground|app|wiki|forum|blog|book|template|archive|subreddit|plugin|drivers?)$|^[\w-]+\.(?:com|org|net|io|dev)$/,
    factual: /\b(?:http|code|exit|signal|port)\b.* \d{1,5}\b|\d \w+ (?:to|in) \w+$/,
  },
  present:
    /\b(?:now|today|tomorrow|currently|current(?= )|this (?:year|quarter|season)|next (?:week|month|year)|live|weather|stock price|exchange rate)\b/,
};
