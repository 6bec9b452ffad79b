// Gives the job a private folder for its logins and receipts, and its variables and submodules.
const { execFileSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const HUB = ["docker.io", "index.docker.io", "registry-1.docker.io"];
const HUB_SERVER = "https://index.docker.io/v1/"; // the name under which Docker files that login
const CLOUD_STORES = ["ecr-login", "gcloud", "gcr", "acr-env"]; // they ask the cloud each time, and store no login

function input(name) {
  return (process.env[`INPUT_${name.toUpperCase()}`] || "").trim();
}

/** Sets a variable here and in the job's later steps. An empty value would hide what the runner has. */
function setVariable(name, value) {
  if (!value) return;
  const delimiter = randomUUID();
  fs.appendFileSync(process.env.GITHUB_ENV, `${name}<<${delimiter}\n${value}\n${delimiter}\n`);
  process.env[name] = value;
}

/** Returns the logins that the inputs ask for. */
function wantedLogins() {
  const host = input("registry").split("/")[0];
  const password = input("password") || (host === "ghcr.io" ? input("token") : "");
  const [, secondUser, secondHost] = input("second-login").match(/^(.*)@([^@/]+)[^@]*$/) || [];
  const logins = [
    { host, user: input("user") || process.env.GITHUB_ACTOR, password },
    { host: secondHost, user: secondUser, password: input("second-password") },
  ];
  return logins.filter((login) => login.password && input("login") !== "none");
}

/** Returns the runner's Docker config, which may be missing or empty. */
function readConfig(folder) {
  const file = path.join(folder, "config.json");
  try {
    return JSON.parse((fs.existsSync(file) && fs.readFileSync(file, "utf8").trim()) || "{}");
  } catch (error) {
    throw new Error(`cannot read ${file} (${error.name}); mend or delete it`); // the error may quote a password
  }
}

/** Returns the runner's config, changed so that new logins go into the file and not into a shared keychain. */
function privateConfig(shared, logins) {
  const config = { ...shared, auths: { ...shared.auths }, credHelpers: { ...shared.credHelpers } };
  if (config.credsStore && !CLOUD_STORES.includes(config.credsStore)) {
    for (const server of Object.keys(config.auths)) config.credHelpers[server] ??= config.credsStore;
    delete config.credsStore;
  }
  for (const { host } of logins) config.credHelpers[HUB.includes(host) ? HUB_SERVER : host] = "";
  config.credHelpers["pinbot.invalid"] = ""; // with a config that names no store, Docker looks for a keychain
  return config;
}

/** Makes the job's Docker config folder. The runner's plugins, builders and contexts are linked into it. */
function makeDockerConfig(folder, logins) {
  const shared = path.resolve(process.env.DOCKER_CONFIG || path.join(os.homedir(), ".docker"));
  fs.mkdirSync(folder);
  for (const name of fs.existsSync(shared) ? fs.readdirSync(shared) : []) {
    if (name !== "config.json") fs.symlinkSync(path.join(shared, name), path.join(folder, name));
  }
  const config = privateConfig(readConfig(shared), logins);
  fs.writeFileSync(path.join(folder, "config.json"), JSON.stringify(config), { mode: 0o600 });
}

function main() {
  const folder = fs.mkdtempSync(path.join(process.env.RUNNER_TEMP, "pinbot-"));
  fs.appendFileSync(process.env.GITHUB_STATE, `folder=${folder}\n`);
  const logins = wantedLogins();

  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith("SET_")) setVariable(name.slice("SET_".length), value);
  }
  setVariable("PINBOT_RECEIPTS", path.join(folder, "receipts"));
  setVariable("PINBOT_REGISTRY", input("registry"));
  setVariable("PINBOT_FILE", input("file"));
  setVariable("PINBOT_LOGIN", input("login"));
  makeDockerConfig(path.join(folder, "docker"), logins);
  setVariable("DOCKER_CONFIG", path.join(folder, "docker"));

  for (const { host, user, password } of logins) {
    const options = { input: password, stdio: ["pipe", "inherit", "inherit"] };
    execFileSync("docker", ["login", host, "--username", user, "--password-stdin"], options);
  }
  if (input("login") !== "none") {
    const env = { ...process.env, TOKEN: input("submodules-token") || input("token") };
    execFileSync("bash", [path.join(__dirname, "submodules.sh")], { env, stdio: "inherit" });
  }
}

try {
  main();
} catch (error) {
  console.log(`::error::${error.message.split("\n")[0]}`);
  process.exitCode = 1;
}
