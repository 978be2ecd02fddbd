// Runs other people's validators, prints what they object to, and fails if there is anything.
//
//   node validate.js gltf FILE...            the Khronos glTF Validator's errors and warnings
//   node validate.js schema SCHEMA FILE...   Ajv, on JSON that may have comments

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { Ajv } from "ajv";
import { parse } from "jsonc-parser";

/** @typedef {{severity: number, code: string, pointer?: string, message: string}} Issue */
/** @typedef {(file: string) => Promise<string[]>} Check */

/** @type {{validateBytes(bytes: Uint8Array): Promise<{issues: {messages: Issue[]}}>}} */
const khronos = createRequire(import.meta.url)("gltf-validator");
const WARNING = 1;

/** @type {Check} */
async function checkGltf(file) {
  const report = await khronos.validateBytes(new Uint8Array(readFileSync(file)));
  return report.issues.messages
    .filter((issue) => issue.severity <= WARNING)
    .map((issue) => `${issue.pointer ?? ""} ${issue.code}: ${issue.message}`);
}

/**
 * @param {string} schema
 * @returns {Check}
 */
function schemaCheck(schema) {
  const ajv = new Ajv({ strict: false, allErrors: true, code: { optimize: false } });
  const validate = ajv.compile(JSON.parse(readFileSync(schema, "utf8")));
  return async (file) => {
    validate(parse(readFileSync(file, "utf8"), [], { allowTrailingComma: true }));
    return (validate.errors ?? []).map((error) => `${error.instancePath} ${error.message}`);
  };
}

const [mode, ...files] = process.argv.slice(2);
const check = mode === "schema" ? schemaCheck(files.shift() ?? "") : checkGltf;
for (const file of files) {
  for (const problem of await check(file)) {
    process.stdout.write(`${file}: ${problem}\n`);
    process.exitCode = 1;
  }
}
