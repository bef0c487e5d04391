// A tournament's page: its invitation, the organiser's controls and the live standings.

import { request } from "../../shared/client/api.js";
import { fetchPages, saveFile } from "../../shared/client/downloads.js";
import { asAnyone, mine } from "../../shared/client/player.js";
import { poll } from "../../shared/client/polling.js";
import { el, plural } from "../../shared/render/dom.js";
import { profileLink } from "../../shared/render/identity.js";
import { LEVEL_NAMES } from "../../shared/render/sentences.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button, copyable } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";
import { toast } from "../../shared/ui/notices.js";
import { page, panel } from "../../shared/ui/page.js";
import { reportButton } from "../../shared/ui/reporting.js";
import { go, setTitle } from "../../shared/ui/router.js";
import { optionChips } from "../screens/options.js";
import { formatWords } from "./doors.js";
import { ownEntry } from "./entry.js";
import { showMatches, standingRows } from "./standings.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const LOOK_EVERY_MS = 2000;
const LEVELS = /** @type {[Api.Level, string][]} */ (Object.entries(LEVEL_NAMES));
const INTERVALS =
  "A score is the share of matches won. Its bar is the 95% interval: where it would likely settle over very many.";

/**
 * @param {Api.Tournament} tournament
 * @param {boolean} isOrganiser
 */
function about(tournament, isOrganiser) {
  const { id, url, status, stopped, organiser, options, advice } = tournament;
  const code = `me.join_tournament("${id}")\nfor end in me.play_all(bot): pass`;
  const by = organiser && [
    el(
      "p.muted.small.grow",
      null,
      "Organised by ",
      profileLink(organiser, el("bdi", null, organiser.name)),
    ),
    !isOrganiser && reportButton({ label: organiser.name, about: { player: organiser.id } }),
  ];
  return panel(
    null,
    el("p", null, formatWords(tournament), stopped && tournament.started_at && " · Stopped early"),
    el(".row.chips", null, optionChips(options)),
    by && el(".row", null, by),
    status === "open" && [
      el("p.muted.small", null, advice),
      copyable("Invite link", url, "link"),
      el("details", null, el("summary", null, "Enter a program"), copyable("Python", code, "bot")),
    ],
  );
}

/**
 * @param {() => Api.Tournament} latest
 * @param {() => unknown} changed
 */
function controls(latest, changed) {
  const { id, status, stopped } = latest();
  if (status === "finished" || stopped) return null;
  const isOpen = status === "open";
  async function start() {
    const { standings } = latest();
    const words = `Nobody else can enter then. It has ${plural(standings.length, "entrant")}.`;
    if (standings.length > 1 && !(await confirmed("Start it?", words, "Start"))) return;
    await request("POST", `/tournaments/${id}/start`).then(changed);
  }
  async function stop() {
    const words = isOpen ? "No match will be played." : "Matches that have begun are played out.";
    if (await confirmed("End it for good?", words, "End it"))
      await request("POST", `/tournaments/${id}/stop`).then(changed);
  }
  /** @param {[Api.Level, string]} level */
  function addBot([level, name]) {
    const add = () => request("POST", `/tournaments/${id}/bots`, { level }).then(changed);
    return button(".btn-small", add, name);
  }
  return panel(
    "You are the organiser",
    isOpen && el("p.muted.small", null, "Add a house bot, to see how the entrants compare:"),
    isOpen && el(".row.chips", null, LEVELS.map(addBot)),
    el(
      ".actions",
      null,
      isOpen && button(".btn-gold", start, "Start the tournament"),
      button("", stop, isOpen ? "Call it off" : "Stop early"),
    ),
  );
}

/** @param {string} id */
async function download(id) {
  const pages = await fetchPages(`/tournaments/${id}/exports?limit=200`);
  if (pages.some(({ size }) => size > 0)) saveFile(`tournament-${id}.jsonl`, pages);
  else toast("No match has ended.", "help");
}

/** @param {Visit & { id: string }} visit */
export async function tournamentScreen({ id, signal, show }) {
  const load = () => asAnyone("GET", `/tournaments/${id}`);
  let [tournament, player] = await Promise.all([load(), mine("/me")]);
  const parts = [el(".contents"), el(".contents"), el(".contents"), el(".stack"), el(".actions")];
  const [drawOwn, drawAbout, drawControls, drawRows, drawLinks] = parts.map(section);
  const heading = el("h2");
  let asked = 0;

  /** @param {Api.TournamentStanding} line */
  async function remove({ entrant, name }) {
    const words = `${name} forfeits every match not yet finished, and cannot come back.`;
    if (tournament.started_at && !(await confirmed("Remove for good?", words, "Remove"))) return;
    await request("DELETE", `/tournaments/${id}/entrants/${entrant}`).then(look);
  }

  function draw() {
    const { status, stopped, standings, me, matches, started_at: startedAt } = tournament;
    const isOrganiser = Boolean(player) && tournament.organiser?.id === player.id;
    const isFull = standings.length >= tournament.places;
    const isDone = standings.find(({ entrant }) => entrant === me?.entrant)?.played >= matches;
    drawOwn([status, stopped, me, isFull, isDone, me?.program || tournament.my_matches], () => {
      const content = ownEntry(tournament, player, look);
      return content && panel(null, content);
    });
    drawAbout([status, stopped, tournament.organiser], () => about(tournament, isOrganiser));
    drawControls([status, stopped], () => isOrganiser && controls(() => tournament, look));
    heading.textContent = startedAt ? "Standings" : "Entrants";
    drawRows([status, standings, me?.entrant], () => [
      status !== "open" && el("p.verdict", null, tournament.verdict),
      standingRows(tournament, isOrganiser && status !== "finished" ? remove : null),
      startedAt && el("p.muted.small", null, INTERVALS),
    ]);
    drawLinks(startedAt, () => [
      startedAt && button("", () => showMatches(id), "All matches"),
      startedAt && button("", () => download(id), "Download them"),
    ]);
  }

  async function look() {
    const [number, before] = [(asked += 1), tournament.my_matches];
    const found = await load();
    if (signal.aborted || number !== asked) return;
    tournament = found;
    draw();
    const { me, name, my_matches: playing } = found;
    setTitle(me?.state === "awaited" ? `Are you ready? ${name}` : name);
    // Only one that is new, so that the Back button can leave a table.
    if (me?.check_in && playing.length && !before.includes(playing[0])) go(`/match/${playing[0]}`);
  }

  draw();
  const content = [parts.slice(0, 3), panel(null, heading, parts.slice(3))];
  show(page(tournament.name, content, { back: "#/tournaments" }));
  poll(async () => {
    if (tournament.status !== "finished") await look();
    return tournament.status === "finished" ? null : LOOK_EVERY_MS;
  }, signal);
}
