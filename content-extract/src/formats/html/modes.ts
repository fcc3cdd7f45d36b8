/** Which links keep their address. The text of a link is always kept. */
export const LINK_MODES = ["all", "external", "none"] as const;
export type LinkMode = (typeof LINK_MODES)[number];

/** Images with their address, as their description alone, or not at all. */
export const IMAGE_MODES = ["all", "alt", "none"] as const;
export type ImageMode = (typeof IMAGE_MODES)[number];

export const ENGINES = ["own", "article-extractor"] as const;
export type HtmlEngine = (typeof ENGINES)[number];

export interface RenderOptions {
  /** The page's address, against which links are resolved. */
  url: string;
  /** Default: `all`. */
  links?: LinkMode;
  /** Default: `all`. */
  images?: ImageMode;
}
