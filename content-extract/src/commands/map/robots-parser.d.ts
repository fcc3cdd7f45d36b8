// The package's own types describe a default export that its CommonJS entry does not have.
declare module "robots-parser/Robots.js" {
  export default class RobotRules {
    constructor(url: string, text: string);
    isAllowed(url: string, agent: string): boolean | undefined;
    getCrawlDelay(agent: string): number | undefined;
    getSitemaps(): string[];
  }
}
