// SubRip and WebVTT files as running text. A cue is one caption with its time; each of its lines becomes a bookmark.
import { decodeHTML } from "entities/decode";
import { parseTimestamp } from "subtitle";
import { invalidInput } from "../../errors.js";
import type { Heading } from "../../text/outline.js";
import { invalidLine } from "../lines.js";
import type { Extracted } from "./content.js";

const TIMING = /^\s*(\d[\d:.,]*)\s*-->\s*\d/;
const VOICE = /<v(?:\.[^\s>]*)? ([^>]{1,100})>/;
/** Zoom and Whisper write the speaker before the words of every cue. */
const NAMED = /^(\[?\p{L}[^:!?]{0,50}): /u;
/** The tags of both formats, the times of single words, and the placing codes of SubStation Alpha. */
const MARKUP = /<\/?(?:[biuvc]|font|lang|ruby|rt)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;

const LEAST_NAMED_SHARE = 0.1;

interface Cue {
  readonly time: string;
  /** Its lines of text, each with its number in the file. */
  readonly lines: [number: number, text: string][];
}

function clockTime(timestamp: string, name: string, line: number): string {
  let seconds: number;
  try {
    seconds = Math.floor(parseTimestamp(/[.,]/.test(timestamp) ? timestamp : `${timestamp}.0`) / 1000);
  } catch {
    throw invalidLine(name, line, `${timestamp} is no time. Write it as 00:01:02,500.`);
  }
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

/**
 * The cues are found here, since the parser of `subtitle` refuses the named cues that Teams writes, and takes a line of
 * speech that starts with NOTE for a comment.
 */
function cuesOf(source: string, name: string): Cue[] {
  const cues: Cue[] = [];
  const isWebVtt = /^\s*WEBVTT/.test(source);
  const lines = source.split("\n");
  let isInCue = false;
  lines.forEach((line, at) => {
    const timestamp = TIMING.exec(line)?.[1];
    const opensBlock = at === 0 || lines[at - 1].trim() === "";
    const isIdentifier = TIMING.test(lines[at + 1] ?? "") && (opensBlock || /^\s*\d+\s*$/.test(line));
    if (timestamp !== undefined) {
      cues.push({ time: clockTime(timestamp, name, at + 1), lines: [] });
      isInCue = true;
    } else if (isWebVtt && opensBlock && /^(?:NOTE|STYLE|REGION)(?:\s|$)/.test(line)) isInCue = false;
    else if (isInCue && !isIdentifier) cues[cues.length - 1].lines.push([at + 1, line]);
  });
  if (cues.length === 0 && !isWebVtt && source.trim() !== "")
    throw invalidInput(`${name} has no cues with times. If it is plain text, rename it to .txt.`);
  return cues;
}

export function readTranscript(source: string, name: string): Extracted {
  const outline: Heading[] = [];
  const names: string[] = [];
  let text = "";
  let speaker: string | undefined;
  let previous = "";
  for (const { time, lines } of cuesOf(source, name)) {
    for (const [number, line] of lines) {
      const voice = VOICE.exec(line)?.[1].trim();
      const spoken = decodeHTML(line.replace(MARKUP, "").replaceAll("\\N", " ")).replace(/\s+/g, " ").trim();
      const whole = voice === undefined ? spoken : `${decodeHTML(voice)}: ${spoken}`;
      // Automatic captions roll: each cue repeats the last line of the one before.
      if (spoken === "" || whole === previous) continue;
      previous = whole;
      // A speaker is named once for each turn, so that a phrase runs on from cue to cue.
      const named = NAMED.exec(whole)?.[1];
      const isNewTurn = named !== undefined && named !== speaker;
      speaker = named ?? speaker;
      if (named !== undefined) names.push(named.replace(/^\[|\]$/g, ""));
      if (text !== "") text += isNewTurn ? "\n\n" : "\n";
      outline.push({ start: text.length, end: text.length, time, line: number });
      text += named === undefined || isNewTurn ? whole : whole.slice(named.length + 2);
    }
  }
  // In a film's subtitles, the few words before a colon are no names.
  const hasSpeakers = names.length > 0 && names.length >= LEAST_NAMED_SHARE * outline.length;
  return { text, outline, metadata: hasSpeakers ? { speakers: [...new Set(names)] } : {} };
}
