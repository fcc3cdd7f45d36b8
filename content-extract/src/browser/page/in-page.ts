// biome-ignore-all lint/performance/useDomNodeTextContent: only rendered text says what a reader sees

// These run inside the page, from their source text. They may use nothing from outside themselves, and may name no
// inner function, which tsx would wrap in a helper that the page lacks.

export interface Pulse {
  /** Changes when the content does, and not when a clock ticks. */
  signature: string;
  textLength: number;
  /** The page says that it is loading. */
  busy: boolean;
}

export function takePulse(): Pulse {
  const roots: (Document | ShadowRoot)[] = [document];
  let text = document.body?.innerText ?? "";
  for (const root of roots) {
    for (const { shadowRoot } of root.querySelectorAll("*")) {
      if (!shadowRoot) continue;
      roots.push(shadowRoot);
      for (const child of shadowRoot.children) {
        if (child instanceof HTMLElement && child.localName !== "style") text += `\n${child.innerText}`;
      }
    }
  }
  for (const { contentDocument } of document.querySelectorAll("iframe")) {
    text += `\n${contentDocument?.body?.innerText ?? ""}`;
  }
  const placeholder =
    /^(?:(?:loading|please wait)(?:(?: \w{1,20}){0,3} ?(?:\.{1,3}|…))?|(?:正在)?(?:努力|拼命)?(?:加载|載入)中?[.…。]{0,6}|読み込み中[.…]{0,6})$/im;
  return {
    signature: `${location.href} ${text.replace(/\d+/g, "").length}`,
    textLength: text.trim().length,
    busy: document.readyState === "loading" || placeholder.test(text) || !!document.querySelector("[aria-busy=true]"),
  };
}

/** What the wall check reads. */
export function evidence(maxLength: number): { title: string; text: string; html: string } {
  return {
    title: document.title,
    text: (document.body?.innerText ?? "").slice(0, maxLength),
    html: (document.documentElement?.outerHTML ?? "").slice(0, maxLength),
  };
}

/**
 * The document as it is shown: with open shadow trees and same-origin frames in place, and without `noscript`.
 * Null when it is longer than `maxLength`.
 */
export function serialise(maxLength: number): string | null {
  const inert = document.implementation.createHTMLDocument("");
  const root = inert.importNode(document.documentElement, false);
  const pending: [Element, Node][] = [[document.documentElement, root]];
  for (const [original, copy] of pending) {
    const assigned = original instanceof HTMLSlotElement ? original.assignedNodes() : [];
    for (const child of assigned.length > 0 ? assigned : (original.shadowRoot ?? original).childNodes) {
      if (child.nodeName === "NOSCRIPT") continue;
      const framed = child instanceof HTMLIFrameElement && child.offsetHeight > 1 && child.contentDocument?.body;
      const childCopy = copy.appendChild(framed ? inert.createElement("div") : inert.importNode(child, false));
      // A frame's nodes are no instances of this window's classes.
      if (framed || child.nodeType === Node.ELEMENT_NODE) pending.push([framed || (child as Element), childCopy]);
    }
  }
  const html = `<!doctype html>${root.outerHTML}`;
  return html.length > maxLength ? null : html;
}

/** Scrolls the window, or the largest pane when the window itself does not scroll. Says whether anything moved. */
export function scrollPage(to: string): boolean {
  let pane = document.scrollingElement ?? document.documentElement;
  if (pane.scrollHeight <= pane.clientHeight + 1) {
    let largest = 0;
    for (const element of document.querySelectorAll("body, body *")) {
      const area = element.scrollHeight > element.clientHeight + 1 ? element.clientWidth * element.clientHeight : 0;
      if (area > largest && /auto|scroll/.test(getComputedStyle(element).overflowY)) [pane, largest] = [element, area];
    }
  }
  const before = pane.scrollTop;
  const screenful = pane.clientHeight * 0.9;
  const targets: Record<string, number> = { top: 0, bottom: pane.scrollHeight, up: before - screenful };
  pane.scrollTo({ top: targets[to] ?? before + screenful, behavior: "instant" });
  return pane.scrollTop !== before;
}
