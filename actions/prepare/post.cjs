// Removes the job's logins and receipts. It does not follow the links to the runner's own files.
const folder = process.env.STATE_folder;
if (folder) require("node:fs").rmSync(folder, { recursive: true, force: true });
