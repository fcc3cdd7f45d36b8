// Real tesseract, on a picture that Poppler draws and that is then pasted among typed text.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { makePdf, setLines } from "../../../shared/test/fakes/pdf.ts";
import { user } from "../extract/samples.ts";
import { paragraph } from "./pages.ts";

const [WIDTH, HEIGHT] = [800, 300];
const FEES = setLines(["Large plate 45 euros", "Small vase 12 euros"], { x: 30, y: 50, size: 20 });
const pixels = execFileSync("pdftoppm", ["-gray", "-r", "144", "-W", `${WIDTH}`, "-H", `${HEIGHT}`, "-"], {
  input: makePdf({ pages: [FEES] }),
}).subarray(-WIDTH * HEIGHT);
const PASTED = {
  operators: `q 400 0 0 150 72 300 cm BI /W ${WIDTH} /H ${HEIGHT} /BPC 8 /CS /G /F /AHx ID ${pixels.toString("hex")}> EI Q`,
};
const PDF = makePdf({
  pages: [
    [...paragraph(200), PASTED, { text: "Fees are paid at the desk.", y: 560 }],
    [{ text: "Terms", y: 200, size: 20 }],
  ],
  bookmarks: [{ title: "Terms", page: 2 }],
});

test.each([0, 90])(
  "a pasted picture is read at its mark, on a page that is shown turned by %i degrees",
  async (turn) => {
    const { run, save } = user({ PATH: process.env.PATH });
    const turned = Buffer.from(
      PDF.toString("latin1").replace("/Type/Page/Parent 2 0 R", `/Type/Page/Rotate ${turn}`.padEnd(23)),
      "latin1",
    );
    const file = ["--file", save("fees.pdf", turned)];
    const { json } = await run(...file);
    expect(json).toMatchObject({ status: "ok", ocr: true, notes: [expect.stringContaining("from OCR")] });
    expect(json.markdown).toMatch(/\[Figure\]\n\n.*Large plate 45 euros\s+Small vase 12 euros\n\nFees are paid/);
    expect((await run(...file, "--section", "Terms")).json.markdown).toBe("# Terms");
    expect((await run(...file, "--find", "Small vase")).json.matches[0].warning).toContain("--pages 1 --picture");
  },
);

test("without tesseract it is counted, with the way to see it", async () => {
  const { run, save } = user({ PATH: "" });
  const { json } = await run("--file", save("fees.pdf", PDF));
  expect(json.notes).toEqual([expect.stringMatching(/1 picture were not read.*--picture.*Install tesseract/)]);
});
