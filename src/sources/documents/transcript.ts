// Reads SubRip and WebVTT files as running text. A cue is one caption with its time. Each line of a cue gets
// an empty heading in the outline, which records its time and its line in the file.
import { decodeHTML } from "entities/decode";
import { parseTimestamp } from "subtitle";
import { invalidInput } from "../../errors.js";
import type { Heading } from "../../text/outline.js";
import { invalidLine } from "../lines.js";
import type { Extracted } from "./content.js";

/** Matches a cue's timing line, such as `00:01:02,500 --> 00:01:04,000`, and captures the start time. */
const TIMING = /^\s*(\d[\d:.,]*)\s*-->\s*\d/;
/** Matches a WebVTT voice tag, such as `<v Ann Lee>`, and captures the speaker. */
const VOICE = /<v(?:\.[^\s>]*)? ([^>]{1,100})>/;
/** Matches a speaker's name before the words of a cue, as Zoom and Whisper write it: `Ann Lee: `. */
const SPEAKER_PREFIX = /^(\[?\p{L}[^:!?]{0,50}): /u;
/**
 * Matches the markup in a cue: a tag (`<i>`), the timestamp of a single word (`<00:01:02.500>`), or a
 * SubStation Alpha override code (`{\an8}`).
 */
const MARKUP = /<\/?(?:[biuvc]|font|lang|ruby|rt)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;

/** The minimum share of a transcript's lines that must name a speaker for it to get the field `speakers`. */
const MIN_NAMED_SHARE = 0.1;

interface Cue {
  readonly time: string;
  /** The cue's lines of text, each with its line number in the file. */
  readonly lines: [number: number, text: string][];
}

/** Converts a cue's timestamp to `HH:MM:SS`. `name` and `line` locate it in an error message. */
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
 * Splits a transcript into cues. The parser of the `subtitle` package is not used, because it refuses the cue
 * identifiers that Microsoft Teams writes, and mistakes a line of speech that starts with NOTE for a comment.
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
      // Automatic captions roll up: each cue repeats the last line of the previous cue, and that repeat is
      // skipped.
      if (spoken === "" || whole === previous) continue;
      previous = whole;
      // A speaker's name is kept only where the speaker changes, so that it does not split a phrase that
      // spans cues.
      const named = SPEAKER_PREFIX.exec(whole)?.[1];
      const isNewTurn = named !== undefined && named !== speaker;
      speaker = named ?? speaker;
      if (named !== undefined) names.push(named.replace(/^\[|\]$/g, ""));
      if (text !== "") text += isNewTurn ? "\n\n" : "\n";
      outline.push({ start: text.length, end: text.length, time, line: number });
      text += named === undefined || isNewTurn ? whole : whole.slice(named.length + 2);
    }
  }
  // If few lines have words before a colon, as in a film's subtitles, those words are not speakers' names.
  const hasSpeakers = names.length > 0 && names.length >= MIN_NAMED_SHARE * outline.length;
  return { text, outline, metadata: hasSpeakers ? { speakers: [...new Set(names)] } : {} };
}
