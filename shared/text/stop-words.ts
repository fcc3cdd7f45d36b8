const ENGLISH = `a about an and are as at be been but by can could did do does for from had has have how i if in into is
  it its me my of on or s should so than that the their them there these they this those to v versus vs was we were what
  when where which who whom whose why will with would you your`;

/**
 * Documents seldom ask questions, so a question word is rare in them and would pass for a query's most telling term.
 * Articles are common, and need no list. Spelled as `fold` leaves them, without those that English uses (WER, Kac).
 */
const QUESTION_WORDS = [
  "welche welcher welches welchem welchen wem wessen wie wann warum wieso weshalb wofur womit wodurch woher",
  "cual cuales cuando cuanto cuanta cuantos cuantas donde que quien quienes qual quais quando quanto quantos quem onde",
  "quel quelle quels quelles quand quoi combien pourquoi cand cati unde",
  "hangi hangisi hangisidir kimdir nedir neydi nelerdir nerede nereye neden nasil nhieu",
  "кто кого кому кем что чего чем где куда откуда когда почему зачем сколько как какои какая какое какие какого каких",
  "каком каким какую какими каков какова каково каковы",
  "τι ποιοσ ποια ποιο ποιοι ποιεσ ποιον ποιου ποιων ποιουσ ποτε πωσ γιατι ποσο ποσα ποσοι ποσεσ ποσουσ",
  "ما ماذا لماذا متي اين كيف كم هل هو هي اي",
  "क्या कौन किस किसे किसने किसके किसका किसकी किन कब कहाँ कहां क्यों कैसे कितना कितने कितनी",
];

export const STOP_WORDS: ReadonlySet<string> = new Set([ENGLISH, ...QUESTION_WORDS].join(" ").split(/\s+/));

/** The same for Chinese and Thai, where they stand inside a run of other words. */
export const UNSPACED_STOP_WORDS =
  /为什么|是什么|什么是|怎么样|怎么办|有哪些|什么|怎么|怎样|如何|哪一?[些个位种里]|多少|是否|请问|[的吗呢谁]|อะไร|ใคร|(?:ที่)?ไหน|(?:เมื่อ|เท่า|อย่าง)(?:ไหร่|ไร|ใด)|หรือไม่/;
