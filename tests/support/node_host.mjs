// Runs a script once for each line of standard input, and loads the script's packages only once.
// A line has the script's words and input. The answer's line has its status and output.

import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";

const [node, , script] = process.argv;
const answer = console.log;
let runs = 0;

for await (const line of createInterface({ input: process.stdin })) {
  const { words, text } = JSON.parse(line);
  let output = "";
  process.argv = [node, script, ...words];
  Object.defineProperty(process, "stdin", { value: Readable.from([Buffer.from(text)]), configurable: true });
  console.log = (printed) => (output += `${printed}\n`);
  // Node runs a module once for each address.
  await import(`${pathToFileURL(script)}?run=${++runs}`);
  answer(JSON.stringify([process.exitCode, output]));
}
