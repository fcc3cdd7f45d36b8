// Runs a program in a network namespace that has only loopback. Each given port there leads, through a socket file,
// to the test's server of that port.
const { execFileSync, spawn } = require("node:child_process");
const { connect, createServer } = require("node:net");
const { pipeline } = require("node:stream");

const [folder, ports, program, ...args] = process.argv.slice(2);
execFileSync("ip", ["link", "set", "lo", "up"]);
for (const port of ports.split(",").filter(Boolean)) {
  const relay = (socket) => pipeline(socket, connect(`${folder}/${port}.sock`), socket, () => {});
  createServer(relay).listen(Number(port), "127.0.0.1");
}
spawn(program, args, { stdio: ["ignore", "inherit", "inherit"] }).once("exit", (code) => process.exit(code ?? 1));
