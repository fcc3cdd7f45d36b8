/** The search of engines' result pages, which is too heavy to load with the rest of the skill. */
export async function loadBrowserSearch(): Promise<typeof import("./search.ts").searchInBrowser> {
  return (await import("./search.ts")).searchInBrowser;
}
