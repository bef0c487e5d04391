// Every sound, synthesised with Web Audio, and the mute switch.

import { read, write } from "../../shared/client/saved.js";

/**
 * * Times are in seconds and pitches in Hz. "air" is noise.
 * @typedef {[start: number, length: number, pitch: number, wave: Wave, slideTo?: number]} Note
 * @typedef {keyof typeof LOUDNESS} Wave
 * @typedef {keyof typeof SOUNDS} Sound
 * @param {number[]} pitches
 * @param {number} gap
 * @param {number} length
 * @param {Wave} [wave]
 * @returns {Note[]}
 */

const run = (pitches, gap, length, wave = "triangle") =>
  pitches.map((pitch, index) => [index * gap, length, pitch, wave]);

/** @satisfies {Record<string, Note[]>} */
const SOUNDS = {
  play: [
    [0, 0.07, 2400, "air"],
    [0, 0.08, 190, "sine", 90],
  ],
  draw: [[0, 0.14, 900, "air", 3200]],
  shuffle: run([2200, 2600, 2000, 2800, 2300, 3000, 2100], 0.055, 0.05, "air"),
  turn: run([660, 880], 0.09, 0.2, "sine"),
  skip: [
    [0, 0.09, 620, "square"],
    [0.11, 0.2, 620, "square", 240],
  ],
  reverse: [
    [0, 0.16, 300, "triangle", 900],
    [0.16, 0.18, 900, "triangle", 300],
  ],
  draw2: run([392, 294], 0.13, 0.14, "sawtooth"),
  draw4: run([440, 370, 311, 220], 0.1, 0.18, "sawtooth"),
  wild: run([523, 659, 784, 1047, 1319], 0.055, 0.24, "sine"),
  jump: [[0, 0.2, 240, "square", 1200]],
  swap: [
    [0, 0.3, 300, "sine", 800],
    [0, 0.3, 800, "sine", 300],
  ],
  rotate: run([392, 494, 587, 494, 392], 0.07, 0.1),
  challenge: [
    [0, 0.14, 147, "sawtooth"],
    [0.18, 0.4, 208, "sawtooth"],
  ],
  call: [...run([784, 784], 0.1, 0.09), [0.2, 0.45, 1175, "triangle"]],
  caught: run([233, 220, 175], 0.15, 0.22, "square"),
  refused: [[0, 0.16, 150, "triangle", 110]],
  tick: [[0, 0.04, 1300, "sine"]],
  chat: [[0, 0.1, 900, "sine", 1300]],
  win: [
    ...run([523, 659, 784], 0.12, 0.2),
    [0.38, 0.7, 1047, "triangle"],
    [0.38, 0.7, 659, "sine"],
  ],
  lose: run([392, 349, 294], 0.18, 0.34),
};
const LOUDNESS = { sine: 0.16, triangle: 0.16, square: 0.045, sawtooth: 0.06, air: 0.3 };

/** @type {AudioContext | null} */
let context = null;
/** @type {AudioBuffer | null} */
let noise = null;

export const isMuted = () => read("muted", false);
/** @param {boolean} muted */
export const setMuted = (muted) => write("muted", muted);

// Browsers let sound start only from a tap or a key.
function wake() {
  if (isMuted() || !window.AudioContext) return;
  if (!context) {
    context = new AudioContext();
    noise = context.createBuffer(1, context.sampleRate / 4, context.sampleRate);
    noise
      .getChannelData(0)
      .forEach((_, index, samples) => (samples[index] = Math.random() * 2 - 1));
  }
  if (context.state !== "running") context.resume().catch(() => {});
}
for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, wake);

/** @param {Note} note */
function playNote([offset, length, pitch, wave, slideTo = pitch]) {
  const start = context.currentTime + offset;
  const isAir = wave === "air";
  const voice = isAir
    ? new BiquadFilterNode(context, { type: "bandpass" })
    : new OscillatorNode(context, { type: wave });
  const source =
    voice instanceof OscillatorNode ? voice : new AudioBufferSourceNode(context, { buffer: noise });
  const volume = new GainNode(context, { gain: 0 });
  voice.frequency.setValueAtTime(pitch, start);
  voice.frequency.exponentialRampToValueAtTime(slideTo, start + length);
  volume.gain.setValueAtTime(0.001, start);
  volume.gain.exponentialRampToValueAtTime(LOUDNESS[wave], start + 0.012);
  volume.gain.exponentialRampToValueAtTime(0.001, start + length);
  if (isAir) source.connect(voice);
  voice.connect(volume).connect(context.destination);
  source.start(start);
  source.stop(start + length);
}

/** @param {Sound} name */
export function playSound(name) {
  if (context?.state === "running" && !isMuted()) SOUNDS[name].forEach(playNote);
}
