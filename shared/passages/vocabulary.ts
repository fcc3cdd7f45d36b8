/**
 * Words that fill questions and say little of their subject. A formal document seldom uses them, so by its own counts
 * they would pass for the most telling.
 */
const LIGHT = `actually after again all already also always am another any anyone anything around back based because
  before being best better both cannot certain come couldn define describe didn doesn doing don done down during each else
  even ever every everything exactly explain few find first get gets getting give given go goes going good got happen
  happened happens having he help her here him his instead isn just kind kinds know let like ll long look lot made make makes
  making many may mean means might mine more most much must need needs no not nothing now off once one ones only other others
  our out over own per please possible put re really same say see she shown some someone something still such sure t take
  takes tell thing things through too try type types under until up us use used uses using ve very want wants way ways well
  whether while within without won work works yet
  了 在 是 有 和 与 或 及 把 给 被 让 对 从 到 为 用 会 能 要 想 不 没 没有 不想 都 也 还 就 又 很 太 最 更 里 中 上 下 后 前 时 个 些 过 着 得 地
  我 你 他 她 它 这 那 其 该 某 之 于 以 而 并 等 所 将 由 向 来 去 做 好 几 何 啊 吧 呀 一个 一些 一下 一种 某个 这个 那个 这些 那些 这种 这位
  我们 他们 它们 自己 可以 能够 应该 需要 时候 进行 使用 东西 意思 名字 称为 叫做 其他 其中 因为 所以 如果 但是 已经 何时 好几 问题 方法 办法`;

const LIGHT_WORDS: ReadonlySet<string> = new Set(LIGHT.split(/\s+/));
const LIGHT_SHARE = 0.4;

/** How much a word of a query counts, from 0 to 1. */
export const shareOf = (word: string): number => (LIGHT_WORDS.has(word) ? LIGHT_SHARE : 1);

/** Everyday words beside the formal ones that documents use for the same thing. A word may be in several groups. */
const GROUPS = `
  stop halt terminate kill abort cancel interrupt end; exit quit terminate leave; start begin launch initiate spawn
  run execute invoke launch; call invoke; finish complete done end; pause suspend sleep wait; resume continue proceed
  wait block hang stall freeze stuck; retry repeat again attempt; restart reboot reload; close disconnect shutdown terminate
  delete remove drop erase discard purge; clear clean reset wipe flush; add insert append attach; create make build generate
  change modify alter edit update; replace substitute overwrite override swap; rename name; move relocate transfer migrate
  copy duplicate clone replicate; combine merge join concatenate unite; split divide separate break
  undo revert restore rollback reset; recover restore repair salvage; fix repair resolve correct solve
  show display print output list view; see view show display inspect; hide suppress silence conceal omit quiet
  ignore skip omit exclude disregard; find search locate lookup discover; get obtain retrieve fetch return acquire
  save store write persist; load read import; export dump output; send transmit deliver emit post; receive accept incoming
  keep retain preserve maintain remain; keep store retention; prevent avoid protect disallow forbid; stop prevent disable
  allow permit enable let; enable activate; disable deactivate; choose select pick choice; check verify validate test
  limit restrict maximum max cap bound; minimum min least lowest smallest; maximum max highest largest greatest biggest
  set specify configure assign define; setting option parameter configuration preference; flag option switch argument
  argument parameter; convert cast transform translate coerce; sort order rank; loop iterate iteration repeat
  parse interpret; escape quote; encrypt encryption ssl tls cipher; compress zip gzip; install setup; upgrade update
  error exception failure fault; fail error crash; raise throw; catch handle; bug defect issue; warning notice alert
  broken corrupt damaged malformed invalid; wrong incorrect invalid bad; missing absent lost; empty blank none null
  slow performance latency; fast quick speed efficient performance; big large huge; small little tiny; size length
  timeout deadline expire; duration period time; simultaneous concurrent parallel; idle inactive unused; temporary transient
  automatic auto; default fallback; old previous earlier prior former; last latest recent newest; next following subsequent
  folder directory; file path; row record entry tuple; column field attribute; item element entry member; list array sequence
  dict dictionary map mapping; text string; number integer numeric count; id identifier key; function method routine callable
  script program application app; terminal console shell; query statement; memory ram; disk storage space; line newline
  login signin authenticate; password credential secret; permission privilege right access; link url hyperlink
  website site; picture image photo figure; message notification; email mail; phone telephone mobile; computer device machine
  user customer visitor consumer; child children minor kid; person people individual; employee staff worker personnel
  company firm business corporation organization; partner affiliate vendor provider supplier; country nation international
  data information; collect gather obtain receive; share disclose provide transfer; sell rent trade; consent permission agree
  choice opt preference control; notify inform notice announce; contact reach; secure security protect safeguard safety
  track monitor; advertising ads advertisement marketing promotional; location geographic geolocation gps; health medical
  law legal regulation statute; lawsuit litigation proceeding legal; rule policy requirement; contract agreement
  buy purchase acquire acquisition; price cost fee charge; cost expense spending expenditure; pay payment; refund reimburse
  revenue sales turnover; profit income earnings; debt borrowings loan; stock share equity; buyback repurchase
  salary wage compensation pay; financial payment billing credit; forecast outlook guidance expect; warranty guarantee
  increase rise grow growth raise; decrease decline reduce fall drop lower; improve gain outperform better
  cause reason due driver; purpose goal aim objective; effect impact influence; result outcome finding; risk danger hazard
  method approach technique; model system architecture; dataset corpus data; evaluate measure assess metric; experiment test
  baseline compare comparison; annotate label; accuracy performance score; example sample instance; kind type category
  difference differ unlike versus; similar alike equivalent identical; main primary major key; need require must necessary
  suggest recommend propose; limitation restriction drawback caveat; benefit advantage; near close proximity adjacent
  area region geography; part segment division section; annual yearly; die death; born birth; build construct; found establish
  删除 移除 清除 清理 卸载 去掉; 修改 更改 改变 变更 调整; 设置 配置 设定; 查看 显示 列出 看到; 查找 搜索 查询 寻找 检索
  安装 装; 升级 更新; 恢复 还原 回滚 撤销 退回; 停止 终止 结束 中止; 启动 开启 打开 启用; 关闭 禁用 禁止; 防止 避免 阻止
  创建 新建 建立 生成; 添加 增加 加入; 保存 存储 储存; 运行 执行; 错误 报错 异常 故障 失败; 解决 修复 处理; 检查 验证 校验
  区别 差别 差异 不同; 作用 用途 功能 用处; 原因 由于 因为 导致; 步骤 流程 过程; 做法 制作; 价格 费用 价钱 收费; 条件 要求
  目录 文件夹; 电脑 计算机; 软件 程序 应用; 密码 口令; 账号 账户 帐号; 网络 联网 上网; 硬盘 磁盘; 日志 记录 历史; 默认 缺省
  参数 选项; 限制 上限 最多; 公司 企业; 收入 营收; 利润 盈利; 增长 上升 提高; 下降 减少 降低; 购买 买; 含义 定义 是指; 由来 来源 起源`;

export const SYNONYMS: readonly (readonly string[])[] = GROUPS.trim()
  .split(/[;\n]/)
  .map((group) => group.trim().split(" "));
