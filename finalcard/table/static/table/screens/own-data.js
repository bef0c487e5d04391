// Downloading what is held about the player, and their matches.

import { fetchPages, saveFile } from "../../shared/client/downloads.js";
import { toast } from "../../shared/ui/notices.js";
import { accountButton } from "./account-forms.js";

async function downloadData() {
  saveFile("finalcard-data.json", await fetchPages("/me/data"));
}

async function downloadMatches() {
  const pages = await fetchPages("/me/exports?limit=200");
  if (pages.some(({ size }) => size > 0)) saveFile("finalcard-matches.jsonl", pages);
  else
    toast("There are none yet. A match must have ended, and so must a Daily Match’s day.", "help");
}

export const downloadButtons = () => [
  accountButton("", downloadData, "Download my data"),
  accountButton("", downloadMatches, "Download my matches"),
];
