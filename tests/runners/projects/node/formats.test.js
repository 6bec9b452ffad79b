const assert = require("node:assert");
const { after, describe, test } = require("node:test");
const side = process.env.SIDE;

describe("png", () => describe("k", () => test("opens", () => assert(side !== "red"))));
describe("jpeg", () => describe("k", () => test("opens", () => assert(side !== "other"))));
describe("device", () => {
  after(() => assert(side !== "teardown"));
  test("starts", () => {});
});
describe("empty", () => {});
test("twin", () => assert(side !== "twin"));
test("twin", () => {});
test("noisy \x1b[31mred\x1b[0m \x08 & <", (t) => t.diagnostic("\x00 -- ]]> & <"));
for (const width of [8, 16]) test(`fits ${width}`, () => assert(side !== "red" || width === 8));
test("skipped", { skip: true }, () => {});
test("to do", { todo: true }, () => assert(false));
test("crashes", () => void (side === "crashed" && process.abort()));
