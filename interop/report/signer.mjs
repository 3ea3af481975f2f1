// Makes proofs from docs/format.md alone. It signs whatever it is given, as a dishonest signer would.
import { Buffer } from "node:buffer";
import { createHash, createPrivateKey, createPublicKey, sign } from "node:crypto";

const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export const sha256 = (...parts) => createHash("sha256").update(Buffer.concat(parts.map((part) => Buffer.from(part)))).digest();

const flatJson = (fields) => JSON.stringify(fields, Object.keys(fields).sort());

export class Key {
  /** The seed makes it the same key in every run. Type 1 is a trail's, and 4 a witness's. */
  constructor(name, type = 1, seed = name) {
    this.name = name;
    this.secret = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, sha256(seed)]), format: "der", type: "pkcs8" });
    const typed = Buffer.from([type, ...createPublicKey(this.secret).export({ format: "der", type: "spki" }).subarray(-32)]);
    this.id = sha256(`${name}\n`, typed).subarray(0, 4);
    this.text = `${name}+${this.id.toString("hex")}+${typed.toString("base64")}`;
  }

  line(...parts) {
    return `\u2014 ${this.name} ${Buffer.concat([this.id, ...parts]).toString("base64")}\n`;
  }

  signs(text) {
    return this.line(sign(null, Buffer.from(text), this.secret));
  }

  cosigns(text, seconds) {
    const time = Buffer.alloc(8);
    time.writeBigUInt64BE(BigInt(seconds));
    return this.line(time, sign(null, Buffer.from(`cosignature/v1\ntime ${seconds}\n${text}`), this.secret));
  }
}

export const TRAIL = new Key("example.com/refunds");
export const WITNESSES = ["north", "south", "east"].map((name) => new Key(`${name}.example.org`, 4));
/** 17 April 2026, 10:00:00 UTC. Each witness cosigns a minute after the one before. */
export const FIRST_COSIGNED = 1776420000;

export function policy(threshold) {
  const labels = WITNESSES.map(({ name }) => name.split(".")[0]);
  const lines = WITNESSES.map(({ text }, i) => `witness ${labels[i]} ${text}\n`);
  return `log ${TRAIL.text}\n${lines.join("")}group enough ${threshold} ${labels.join(" ")}\nquorum enough\n`;
}

/** Fills in the records' fields, and chains them as one task. */
export function chained(thoughts) {
  let previous = "0".repeat(64);
  return thoughts.map((thought, i) => {
    const record = {
      id: `r${i + 1}`,
      type: "analysis",
      task_id: "refund-7",
      agent_id: "support",
      timestamp: new Date(Date.UTC(2026, 3, 17, 9, 30, i)).toISOString(),
      prev_hash: previous,
      ...thought,
    };
    const { content, id, prev_hash, task_id, timestamp, type } = record;
    record.hash ??= sha256(flatJson({ content, id, prev_hash, task_id, timestamp, type })).toString("hex");
    previous = record.hash;
    return record;
  });
}

/** Returns a step as a record's content. Its fields must be flat. */
export const step = (fields) => flatJson({ salt: "5a".repeat(16), ...fields });

/** Each level of the tree, from the leaves up. A node with no sibling rises as it is. */
function levelsOf(leaves) {
  const levels = [leaves];
  for (let level = leaves; level.length > 1; levels.push(level)) {
    const pairs = level.flatMap((left, i) => (i % 2 ? [] : [[left, level[i + 1]]]));
    level = pairs.map(([left, right]) => (right ? sha256([1], left, right) : left));
  }
  return levels;
}

/**
 * Returns a task's proof as a value. Its records lie in a tree with another's between each two.
 * The two functions may change a note's text before it is signed.
 */
export function taskProof(records, { checkpointText = String, statementText = String } = {}) {
  const own = records.map((record) => sha256([0], flatJson({ ...record, content: undefined })));
  const levels = levelsOf([sha256("first"), ...own.flatMap((leaf, i) => [leaf, sha256(`after ${i}`)])]);
  const root = levels.at(-1)[0].toString("base64");
  const head = checkpointText(`${TRAIL.name}\n${levels[0].length}\n${root}\n`);
  const task = JSON.stringify(records[0]?.task_id ?? "refund-7");
  const statement = statementText(`decision-trail task v1\n${root}\n${task}\n${records.length}\n`);
  const cosignatures = WITNESSES.map((witness, i) => witness.cosigns(head, FIRST_COSIGNED + 60 * i));
  return {
    checkpoint: `${head}\n${TRAIL.signs(head)}${cosignatures.join("")}`,
    records: records.map((record, i) => {
      const index = 2 * i + 1;
      const path = levels.flatMap((level, height) => level[(index >> height) ^ 1]?.toString("base64") ?? []);
      return { index, path, record: { ...record } };
    }),
    statement: `${statement}\n${TRAIL.signs(statement)}`,
  };
}

/** Returns the text of one record's proof. */
export function recordProof(checkpoint, { index, path, record }, json = JSON.stringify(record)) {
  const lines = ["c2sp.org/tlog-proof@v1", `extra ${Buffer.from(json).toString("base64")}`, `index ${index}`];
  return `${lines.concat(path).join("\n")}\n\n${checkpoint}`;
}
