"use strict";
// Whether a proof's records fit each other and its checkpoint. This needs no key, and so anyone
// can make a proof that passes it.

const ZERO_HASH = "0".repeat(64);
const RECORDS_AT_ONCE = 250;

/**
 * @param {boolean} holds
 * @param {string} otherwise
 */
function unchanged(holds, otherwise) {
  if (!holds) throw new Refusal("changed", otherwise);
}

/**
 * @param {Proof} proof
 * @param {(checked: number) => unknown} progress It is awaited, so that the page can be drawn.
 */
async function checkFit({ entries, checkpoint, statement }, progress) {
  if (statement) checkChain(entries, checkpoint, statement);
  for (let start = 0; start < entries.length; start += RECORDS_AT_ONCE) {
    await progress(start);
    const batch = entries.slice(start, start + RECORDS_AT_ONCE);
    const faults = await Promise.all(batch.map((entry) => faultOf(entry, checkpoint)));
    faults.forEach((fault, i) => unchanged(!fault, `record ${start + i + 1} ${fault}`));
  }
}

/**
 * @param {Entry[]} entries
 * @param {Checkpoint} checkpoint
 * @param {Statement} statement
 */
function checkChain(entries, checkpoint, statement) {
  unchanged(hex(statement.root) === hex(checkpoint.root), "its two signed parts do not belong together");
  unchanged(
    statement.count === BigInt(entries.length),
    `it holds ${entries.length} of the task's records, but its signed count is ${statement.count}`,
  );
  entries.forEach(({ index, record }, i) => {
    const previous = entries[i - 1];
    const what = `record ${i + 1}`;
    unchanged(index > (previous?.index ?? -1n), `${what} is out of order`);
    unchanged(record.task_id === statement.task, `${what} belongs to another task`);
    unchanged(record.prev_hash === (previous?.record.hash ?? ZERO_HASH), `${what} does not follow from the one before`);
    // The trail's own records are never erased.
    unchanged(record.content !== null || !record.task_id.startsWith("trail:"), `${what} has lost its content`);
  });
}

/**
 * @param {Entry} entry
 * @param {Checkpoint} checkpoint
 */
async function faultOf({ index, path, record }, { root, size }) {
  const { content, id, prev_hash, task_id, timestamp, type } = record;
  if (content !== null) {
    const hash = await sha256(utf8(canonical({ content, id, prev_hash, task_id, timestamp, type })));
    if (hex(hash) !== record.hash) return "does not say what it said when it was recorded";
  }
  const leaf = await sha256([0], utf8(canonical({ ...record, content: undefined })));
  return (await leadsTo(root, size, index, leaf, path)) ? "" : "is not among the records that were signed";
}

/**
 * Returns whether a path leads from a leaf to the root of a tree (RFC 9162 section 2.1.3.2).
 *
 * @param {Bytes} root
 * @param {bigint} size
 * @param {bigint} index
 * @param {Bytes} leaf
 * @param {Bytes[]} path
 */
async function leadsTo(root, size, index, leaf, path) {
  if (index >= size || leaf.length !== HASH_BYTES) return false;
  let hash = leaf;
  let used = 0;
  for (let node = index, last = size - 1n; last > 0n; node >>= 1n, last >>= 1n) {
    const isRight = node % 2n === 1n;
    // The last node of a level may have no sibling, and then rises as it is.
    if (!isRight && node === last) continue;
    const sibling = path[used++];
    if (!sibling) return false;
    hash = await (isRight ? sha256([1], sibling, hash) : sha256([1], hash, sibling));
  }
  return used === path.length && hex(hash) === hex(root);
}
