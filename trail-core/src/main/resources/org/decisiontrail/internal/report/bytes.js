"use strict";
// Bytes, text and numbers. Each has one spelling in a proof, and no other is read.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const MIB = 1 << 20;
const HASH_BYTES = 32;

/** Why something is not accepted, as a clause for the reader. */
class Refusal extends Error {
  /**
   * @param {"cut" | "malformed" | "changed" | "signer" | "witnesses" | "other"} kind
   * @param {string} cause
   */
  constructor(kind, cause) {
    super(cause);
    this.kind = kind;
  }
}

/**
 * @param {unknown} holds
 * @param {string} otherwise
 * @returns {asserts holds}
 */
function wellFormed(holds, otherwise) {
  if (!holds) throw new Refusal("malformed", otherwise);
}

const ENCODER = new TextEncoder();

/** @param {string} text */
function utf8(text) {
  return ENCODER.encode(text);
}

/**
 * Keeps a BOM, since only some places may have one.
 *
 * @param {Bytes} bytes
 * @param {string} what
 */
function readUtf8(bytes, what) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Refusal("malformed", `${what} is not text in UTF-8`);
  }
}

/**
 * @param {string} text
 * @param {string} what
 */
function readBase64(text, what) {
  let binary = "";
  try {
    binary = atob(text);
  } catch {
    // Refused below, as is what atob forgives: spaces, missing padding and stray bits.
  }
  wellFormed(btoa(binary) === text, `${what} is cut off, or is not base64`);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/**
 * @param {unknown} text
 * @param {string} what
 */
function readHash(text, what) {
  wellFormed(typeof text === "string", `${what} is not text`);
  const hash = readBase64(text, what);
  wellFormed(hash.length === HASH_BYTES, `${what} does not have 32 bytes`);
  return hash;
}

/**
 * @param {string} text
 * @param {string} what
 */
function readDecimal(text, what) {
  wellFormed(/^(0|[1-9][0-9]{0,18})$/.test(text) && BigInt(text) < 1n << 63n, `${what} is not a plain whole number`);
  return BigInt(text);
}

/** @param {Bytes} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {ArrayLike<number>[]} parts */
function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** @param {ArrayLike<number>[]} parts */
async function sha256(...parts) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", joined(...parts)));
}

/** What Java's Character.isWhitespace accepts. JavaScript's own trim differs from it. */
// eslint-disable-next-line no-control-regex
const SPACE = /[\t-\r\x1c-\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]/;

/** @param {string} text */
function stripEnd(text) {
  let end = text.length;
  while (end > 0 && SPACE.test(text[end - 1])) end--;
  return text.slice(0, end);
}

/** @param {string} text */
function stripStart(text) {
  let start = 0;
  while (start < text.length && SPACE.test(text[start])) start++;
  return text.slice(start);
}

/**
 * Drops what an editor may put before a file's text.
 *
 * @param {string} text
 */
function withoutLead(text) {
  return stripStart(text.replace(/^\ufeff/, ""));
}
