// Signing up, in and out, and erasure, each of which must come out right when an answer is lost.

import {
  endingToken,
  forgetPlayer,
  forgetPlayerAndEvidence,
  isBan,
  isUnknownToken,
  newKey,
  Problem,
  request,
  setToken,
  token,
} from "./api.js";
import { readText, writeText } from "./saved.js";
import { setErasureUnanswered, setSignedOut } from "./signed-out.js";

const DIFFERS =
  "An earlier try went through, though its answer was lost. Type the same code and password as then.";

/** @param {unknown} error */
const mayHaveWorked = (error) => error instanceof Problem && error.wentUnanswered;

/**
 * Resolves to the player's name.
 * @param {Api.Credentials} credentials
 */
export async function signIn(credentials) {
  return enter(await request("POST", "/tokens", credentials, { anonymous: true })).player.name;
}

/**
 * A code works once, so its key outlives this page: a later try then gets an answer that was lost.
 * @param {string} code
 * @param {string | null} newPassword
 */
export async function recover(code, newPassword) {
  const body = { recovery_code: code, new_password: newPassword };
  const key = readText("recovering") ?? newKey();
  writeText("recovering", key);
  const entered = await request("POST", "/tokens", body, { anonymous: true, key }).catch(
    (error) => {
      throw error.code === "idempotency_key_reused" ? new Problem(422, { detail: DIFFERS }) : error;
    },
  );
  writeText("recovering", null);
  return enter(entered);
}

/** @param {Api.SignedIn} entered */
function enter(entered) {
  if (token()) forgetPlayer();
  setToken(entered.token);
  return entered;
}

let unansweredSignUp = false;

/**
 * A guest stays the same player, with what this browser has kept.
 * @param {Api.Credentials} credentials
 * @returns {Promise<{ name: string, code?: string }>}
 */
export async function signUp(credentials) {
  try {
    const entered = await request("POST", "/accounts", credentials);
    setToken(entered.token);
    return { name: entered.player.name, code: entered.recovery_code };
  } catch (error) {
    unansweredSignUp ||= mayHaveWorked(error);
    const name =
      unansweredSignUp &&
      error instanceof Problem &&
      !error.mayPass &&
      (await signedUpAlready(credentials));
    if (name) return { name };
    throw error;
  }
}

/**
 * The player's name, if it was an earlier try of ours that took the username.
 * @param {Api.Credentials} credentials
 */
async function signedUpAlready(credentials) {
  if (token()) {
    const me = await request("GET", "/me");
    return me.username;
  }
  return signIn(credentials).catch((error) => {
    if (!isUnknownToken(error)) throw error;
    return "";
  });
}

let unansweredClaim = false;

/**
 * Signs up as an app's player, in place of whoever was playing here.
 * @param {Omit<Api.NewClaim, keyof Api.Credentials>} link
 * @param {Api.Credentials} credentials
 * @returns {Promise<{ name: string, code?: string }>}
 */
export async function claim(link, credentials) {
  const body = { ...link, ...credentials };
  try {
    const entered = enter(await request("POST", "/claims", body, { anonymous: true }));
    return { name: entered.player.name, code: entered.recovery_code };
  } catch (error) {
    unansweredClaim ||= mayHaveWorked(error);
    if (!(unansweredClaim && error instanceof Problem && error.status === 404)) throw error;
    return { name: await signIn(credentials) }; // it was an earlier try of ours that used the link
  }
}

const LAST = { isLast: true };

function leave() {
  forgetPlayer();
  setSignedOut(false);
}

export const signOut = () =>
  endingToken(async () => {
    await request("DELETE", "/tokens/current", undefined, LAST).catch((error) => {
      if (!isUnknownToken(error)) throw error;
    });
    leave();
  });

export async function erase() {
  // A token that works now and is unknown after the request has gone with its player. One that was
  // revoked earlier says nothing of the account.
  await request("GET", "/me").catch((error) => {
    if (!isBan(error)) throw error;
  });
  await endingToken(async () => {
    await request("DELETE", "/me", undefined, LAST).catch((error) => {
      if (mayHaveWorked(error) && isUnknownToken(error)) return;
      setErasureUnanswered(mayHaveWorked(error));
      throw error;
    });
    forgetPlayerAndEvidence();
    leave();
  });
}
