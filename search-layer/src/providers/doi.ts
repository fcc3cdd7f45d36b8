/** A DOI's page. Old DOIs hold characters that mean something else in a URL. */
export function doiUrl(doi: string): string {
  return `https://doi.org/${doi.replace(/[%#?<>\s]/g, encodeURIComponent)}`;
}
