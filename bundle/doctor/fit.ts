import { fullest } from "../../shared/output/fit.ts";
import type { View } from "../../shared/output/view.ts";
import { type DoctorReport, LISTS } from "./report.ts";
import type { ServiceReport } from "./services.ts";

function isSetUp({ status }: ServiceReport): boolean {
  return status === "ready" || status === "resting" || status === "broken";
}

/** The report within the budget. Services that nobody set up are dropped first, and faults with their fixes last. */
export function fitReport(whole: DoctorReport, view: View<DoctorReport>): DoctorReport {
  if (view.fits(whole)) return whole;
  // A fault's note and fix are under `problems` already, and the other fixes only say how to add a key.
  const services = whole.services.map(({ note: _note, fix: _fix, ...service }) => service);
  const hosts = whole.hosts.map(({ host, status }) => ({ host, status }));
  const report = { ...whole, services, hosts };
  const rows = [
    ...report.problems,
    ...(report.live ?? []),
    ...hosts,
    ...services.filter(isSetUp),
    ...report.settings,
    ...(report.codex_loses ?? []),
    report.ocr,
    ...services.filter((service) => !isSetUp(service)),
  ];
  return fullest(view, 1, rows.length, (count) => {
    const kept = new Set(rows.slice(0, count));
    const isKept = (row: (typeof rows)[number]): boolean => kept.has(row);
    const lost = LISTS.map((list) => [list, (report[list] ?? []).filter((row) => !isKept(row)).length] as const);
    return {
      ...report,
      problems: report.problems.filter(isKept),
      live: report.live?.filter(isKept),
      ocr: isKept(report.ocr) ? report.ocr : undefined,
      hosts: hosts.filter(isKept),
      codex_loses: report.codex_loses?.filter(isKept),
      services: services.filter(isKept),
      settings: report.settings.filter(isKept),
      omitted: Object.fromEntries(lost.filter(([, rowCount]) => rowCount > 0)),
    };
  });
}
