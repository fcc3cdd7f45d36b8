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
  我们 他们 它们 自己 可以 能够 应该 需要 时候 进行 使用 东西 意思 名字 称为 叫做 其他 其中 因为 所以 如果 但是 已经 何时 多久 多大 一块 好几 问题 方法 办法`;

const LIGHT_WORDS: ReadonlySet<string> = new Set(LIGHT.split(/\s+/));
const LIGHT_SHARE = 0.25;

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
  duplicate unique distinct; case uppercase lowercase capital insensitive; whitespace space blank; trim strip truncate
  shorten truncate abbreviate; pad fill align justify; round precision decimal; total sum aggregate; average mean avg
  filter exclude condition; nested recursive subdirectory; pattern wildcard glob regex; prefix beginning start; suffix extension ending
  delimiter separator; charset encoding unicode; decode deserialize parse; encode serialize; reverse descending backward inverse
  random shuffle arbitrary; date timestamp datetime; timezone zone utc; schedule periodic interval; delay sleep defer postpone
  exist present available; optional mandatory required; overwrite clobber replace; permanent persistent durable; readonly immutable frozen
  lock exclusive mutex; background daemon detach; crash abort panic; leak release free; shrink reclaim compact; chunk batch partial
  log trace debug verbose; stats statistics; progress status; backup dump snapshot; history log; download fetch retrieve; upload push
  connect attach; listen bind; redirect forward; cache memoize reuse; wrap enclose surround; group cluster; symlink symbolic link
  author owner creator; admin administrator superuser root; user role account; deny reject refuse; grant allow authorize
  mistake accident error; lose lost discard; pick cherry select; compare diff difference; conflict collision clash; override precedence priority
  customize custom override subclass; extend inherit subclass derive; plugin extension module; library package module; deprecated obsolete legacy
  stdout output; stdin input; prompt ask interactive confirm; hook callback handler listener; trigger fire emit; notice detect watch
  multiple several repeated; single individual; whole entire complete full; big long exceed; twice duplicate redundant; middle inside substring
  删除 移除 清除 清理 卸载 去掉; 修改 更改 改变 变更 调整; 设置 配置 设定; 查看 显示 列出 看到; 查找 搜索 查询 寻找 检索
  安装 装; 升级 更新; 恢复 还原 回滚 撤销 退回; 停止 终止 结束 中止; 启动 开启 打开 启用; 关闭 禁用 禁止; 防止 避免 阻止
  创建 新建 建立 生成; 添加 增加 加入; 保存 存储 储存; 运行 执行; 错误 报错 异常 故障 失败; 解决 修复 处理; 检查 验证 校验
  区别 差别 差异 不同; 作用 用途 功能 用处; 原因 由于 因为 导致; 步骤 流程 过程; 做法 制作; 价格 费用 价钱 收费; 条件 要求
  目录 文件夹; 电脑 计算机; 软件 程序 应用; 密码 口令; 账号 账户 帐号; 网络 联网 上网; 硬盘 磁盘; 日志 记录 历史; 默认 缺省
  参数 选项; 限制 上限 最多; 公司 企业; 收入 营收; 利润 盈利; 增长 上升 提高; 下降 减少 降低; 购买 买; 含义 定义 是指; 由来 来源 起源`;

/** Phrases whose words say nothing alone, each followed by what it means. */
const PHRASES = `
  give up: abort cancel timeout; get rid: remove delete; throw away: discard; turn off: disable; turn on: enable; set up: configure install
  find out: determine; look up: search; go back: revert restore; get back: restore recover; put back: restore; leave out: omit exclude
  clean up: remove; free up: release reclaim; speed up: performance faster; go down: decrease; go up: increase; run out: exhaust
  show up: appear display; come from: source origin; carry on: continue; start over: restart reset; sign up: register; keep track: record
  at once: concurrent simultaneous; same time: concurrent simultaneous; more than one: multiple; how many: count number; how long: duration period
  how much: amount; how often: frequency interval; how big: size; too long: timeout exceed; too many: maximum limit; each other: mutual`;

export const PHRASE_MEANINGS: readonly (readonly string[][])[] = PHRASES.trim()
  .split(/[;\n]/)
  .map((entry) => entry.split(":").map((side) => side.trim().split(" ")));

export const SYNONYMS: readonly (readonly string[])[] = GROUPS.trim()
  .split(/[;\n]/)
  .map((group) => group.trim().split(" "));

/** What Chinese words mean in software's manuals, which a general dictionary mostly lacks. */
const COMPUTING = `
  提交 commit; 分支 branch; 合并 merge; 变基 rebase; 仓库 repository; 暂存 stage/stash; 检出 checkout; 拉取 pull/fetch; 推送 push
  冲突 conflict; 补丁 patch; 标签 tag/label; 回滚 rollback; 回退 revert/reset; 撤销 undo/revert; 远程 remote; 拆 split; 拆分 split
  字段 column/field; 列 column; 行 row/line; 表 table; 视图 view; 索引 index; 主键 primary key; 外键 foreign key; 约束 constraint
  查询 query; 查 query/find; 语句 statement; 触发器 trigger; 游标 cursor; 分区 partition; 锁 lock; 死锁 deadlock; 去重 distinct/unique
  分组 group; 聚合 aggregate; 分页 pagination/limit/offset; 排序 order; 倒序 descending/reverse; 过滤 filter; 筛选 filter; 批量 bulk/batch
  迁移 migration; 备份 backup/dump; 导入 import; 导出 export/dump; 改名 rename; 重命名 rename; 改 change/alter/set; 删 delete/remove/drop
  加 add; 读 read; 写 write; 存 save/store; 发 send; 传 pass/send; 装 install; 跑 run; 转 convert; 杀 kill; 杀掉 kill; 关掉 disable/close
  消息 message; 子进程 child process/subprocess; 父进程 parent process; 协程 coroutine; 并发 concurrent; 异步 async/asynchronous
  同步 sync/synchronous; 阻塞 block; 回调 callback; 队列 queue; 信号 signal; 管道 pipe; 流 stream; 套接字 socket; 监听 listen; 超时 timeout
  参数 argument/option; 返回 return; 返回值 return value; 异常 exception/error; 报错 error; 抛出 raise/throw; 捕获 catch; 调用 call
  方法 method; 类 class; 对象 object; 实例 instance; 属性 attribute/property; 继承 inherit; 接口 interface/api; 装饰器 decorator
  字典 dict; 列表 list; 元组 tuple; 集合 set; 字符串 string; 布尔 boolean; 空值 null; 键 key; 遍历 iterate/walk; 循环 loop; 递归 recursive
  正则 regex/regular expression; 匹配 match; 解析 parse; 序列化 serialize; 编码 encoding; 转义 escape; 格式化 format; 截断 truncate
  模板 template; 渲染 render; 表单 form; 路由 route; 中间件 middleware; 重定向 redirect; 请求头 header; 响应头 header; 响应 response
  会话 session; 令牌 token; 认证 authentication; 鉴权 authorization; 权限 permission/privilege; 证书 certificate; 代理 proxy; 端口 port
  日志 log; 调试 debug; 缓存 cache; 缓冲区 buffer; 配置 configuration; 环境变量 environment variable; 依赖 dependency; 包 package
  构建 build; 部署 deploy; 镜像 image/mirror; 容器 container; 挂载 mount; 目录 directory; 路径 path; 后台 background; 脚本 script
  启用 enable; 禁用 disable; 自定义 custom; 内置 builtin; 弃用 deprecated; 兼容 compatible; 降级 downgrade; 重试 retry; 性能 performance`;

export const COMPUTING_TERMS: readonly (readonly string[])[] = COMPUTING.trim()
  .split(/[;\n]/)
  .map((entry) => entry.trim().split(/ (.*)/));
