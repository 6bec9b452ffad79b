if (process.env.SIDE === "unimportable") require("a-library-that-is-gone");
test("library", () => {});
