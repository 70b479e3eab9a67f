// Prints the OpenCL platforms, and the device that measures fastest.
//
//     npm install --omit=dev && node fastest.js
import { stdout } from "node:process";
import koffi from "koffi";

const library = koffi.load("libclgauge.so.0");
/** @type {() => number} */
const platformCount = library.func("int clgauge_platform_count()");
/** @type {(index: number, key: string) => string | null} */
const platformInfo = library.func("const char *clgauge_platform_info(int, const char *)");
/** @type {(metric: string) => object | null} */
const bestDevice = library.func("void *clgauge_best_device(const char *)");
/** @type {(device: object, key: string) => string | null} */
const deviceInfo = library.func("const char *clgauge_device_info(void *, const char *)");
/** @type {() => string} */
const lastError = library.func("const char *clgauge_error()");

for (let index = 0; index < platformCount(); index++) {
  const facts = ["name", "version", "profile"].map((key) => platformInfo(index, key));
  stdout.write(`platform: ${facts.join(", ")}\n`);
}

const best = bestDevice("compute.fp32");
if (!best) throw new Error(lastError());
stdout.write(`fastest: ${deviceInfo(best, "name")}\n`);
