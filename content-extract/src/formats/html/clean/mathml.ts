import { childElements, collapseSpace, type Element, textOf, wordSet } from "../tree.ts";

function commands(pairs: string): ReadonlyMap<string, string> {
  return new Map([...pairs.matchAll(/(\S)([A-Za-z]+)/gu)].map(([, symbol = "", name]) => [symbol, `\\${name}`]));
}

const SYMBOLS = commands(`
  αalpha βbeta γgamma δdelta εepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau
  υupsilon φphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ∑sum ∏prod ∫int
  ∮oint ∂partial ∇nabla ∞infty ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ∝propto ∈in ∉notin
  ⊂subset ⊆subseteq ∪cup ∩cap ∅emptyset ∀forall ∃exists ¬neg ∧land ∨lor →to ←leftarrow ⇒Rightarrow ⇔Leftrightarrow
  ↦mapsto …ldots ⋯cdots ⟨langle ⟩rangle ⊗otimes ⊕oplus ℏhbar`);
const ACCENTS = commands("^hat ˆhat ¯bar ‾bar →vec ⃗vec ~tilde ˜tilde ˙dot ¨ddot");
const FUNCTIONS = wordSet("sin cos tan cot sec csc sinh cosh tanh log ln exp lim max min sup inf det gcd");

function symbols(text: string): string {
  if (FUNCTIONS.has(text)) return `\\${text} `;
  return text.replace(/[^\w\s]/gu, (symbol) => {
    if (SYMBOLS.has(symbol)) return `${SYMBOLS.get(symbol)} `;
    if ("{}%#&$".includes(symbol)) return `\\${symbol}`;
    return symbol === "−" ? "-" : /[\u2061-\u2064]/.test(symbol) ? "" : symbol;
  });
}

function group(latex: string): string {
  return latex.length === 1 ? latex : `{${latex}}`;
}

/** A fraction without a line is no fraction. In round brackets it is a binomial coefficient. */
function isStack({ tag, attrs }: Element): boolean {
  return tag === "mfrac" && Number.parseFloat(attrs.linethickness ?? "") === 0;
}

function stackIn(node: Element | undefined): Element | undefined {
  if (!node || isStack(node)) return node;
  const [only, other] = childElements(node);
  return other || !/^m(?:row|style)$/.test(node.tag) ? undefined : stackIn(only);
}

const binomial = (stack: Element): string =>
  `\\binom${childElements(stack)
    .map((part) => `{${mathmlToLatex(part).trim()}}`)
    .join("")}`;

/** The LaTeX of each child, where "(", a stack and ")" in a row make one. */
function partsOf(parent: Element, children: Element[]): string[] {
  const isRow = !/^m(?:frac|root|su[bp]|subsup|under|over|underover|tr|table)$/.test(parent.tag);
  const isSign = (at: number, sign: string): boolean => textOf(children[at] ?? parent).trim() === sign;
  const bracketed = children.map((child, at) => {
    const stack = isRow ? stackIn(child) : undefined;
    return stack && isSign(at - 1, "(") && isSign(at + 1, ")") ? stack : undefined;
  });
  return children.map((child, at) => {
    const stack = bracketed[at];
    return stack ? binomial(stack) : bracketed[at - 1] || bracketed[at + 1] ? "" : mathmlToLatex(child);
  });
}

/** LaTeX for presentation MathML that does not carry its own source. */
export function mathmlToLatex(node: Element): string {
  const children = childElements(node);
  const fenced =
    node.tag === "mfenced" && children.length === 1 && (node.attrs.open ?? "(") === "(" && stackIn(children[0]);
  if (fenced) return binomial(fenced);
  const parts = partsOf(node, children);
  const [first = "", second = "", third = ""] = parts.map((part) => part.trim());
  const base = /^\\?[a-zA-Z\d]+$/.test(first) ? first : group(first);
  switch (node.tag) {
    case "annotation":
    case "annotation-xml":
    case "mphantom":
      return "";
    case "mtext":
      return `\\text{${collapseSpace(textOf(node))}}`;
    case "mspace":
      return "\\ ";
    case "mfrac":
      return isStack(node) ? `{${first} \\atop ${second}}` : `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("").trim()}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "msup":
      return `${base}^${group(second)}`;
    case "msub":
    case "munder":
      return `${base}_${group(second)}`;
    case "msubsup":
    case "munderover":
      return `${base}_${group(second)}^${group(third)}`;
    case "mover": {
      const accent = children[1] && ACCENTS.get(textOf(children[1]).trim());
      return accent ? `${accent}{${first}}` : `\\overset{${second}}{${first}}`;
    }
    case "mfenced":
      return symbols(node.attrs.open ?? "(") + parts.join(", ") + symbols(node.attrs.close ?? ")");
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    default:
      return children.length > 0 ? parts.join("") : symbols(collapseSpace(textOf(node)));
  }
}
