const side = process.env.SIDE;
jest.retryTimes(1);

describe("png", () => test("opens", () => expect(side).not.toBe("red")));
describe("jpeg", () => test("opens", () => expect(side).not.toBe("other")));
describe("device", () => {
  afterAll(() => expect(side).not.toBe("teardown"));
  test("starts", () => {});
});
test("twin", () => expect(side).not.toBe("twin"));
test("twin", () => {});
test("noisy \x1b[31mred\x1b[0m \x08", () => console.log("\x00 ]]> & <"));
test.each([8, 16])("fits %i", (width) => expect(side === "red" && width === 16).toBe(false));
test.skip("skipped", () => {});
test.todo("to do");

let tries = 0;
test("flaky", () => expect(side === "flaky" && tries++ === 0).toBe(false));
test("crashes", () => void (side === "crashed" && process.abort()));
