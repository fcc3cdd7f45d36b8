const { readFileSync, statSync, writeFileSync } = require("node:fs");

/** False while another process holds the lock. One that died holding it is not waited for. @param {string} lock @param {number} longestMs @returns {boolean} */
function takeTurn(lock, longestMs) {
  try {
    writeFileSync(lock, String(process.pid), { flag: "wx" });
    return true;
  } catch {
    try {
      process.kill(Number(readFileSync(lock, "utf8")) || process.pid, 0);
      return Math.abs(Date.now() - statSync(lock).mtimeMs) > longestMs;
    } catch {
      return true;
    }
  }
}

module.exports = { takeTurn };
