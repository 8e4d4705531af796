import { malformedJson } from "../json-values.js";
import { limits, megabytes, overLimit } from "../limits.js";
import { checkRecordLength } from "../lines.js";

export interface JsonPiece {
  source: string;
  line: number;
  /** Whether it is an item of a top-level list. */
  isItem: boolean;
  /** For each list directly inside it, the lines on which that list's objects start. */
  listLines: number[][];
}

/**
 * Cuts a stream of JSON into its top-level objects and the items of its top-level lists, so that a
 * list of any size streams and each record has its line. It only counts brackets: JSON.parse
 * judges each piece.
 */
export class JsonSplitter {
  private line = 1;
  private inList = false;
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  private open: JsonPiece | undefined;

  constructor(private readonly name: string) {}

  push(chunk: string): JsonPiece[] {
    const pieces: JsonPiece[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const char = chunk[at];
      if (char === "\n" && this.inString) throw malformedJson(this.name, this.line, "a string is not closed");
      if (char === "\n") this.line++;
      if (!this.open) {
        if (!this.startsPiece(char)) continue;
        this.open = { source: "", line: this.line, isItem: this.inList, listLines: [] };
        start = at;
      }
      if (!this.endsPiece(char, this.open)) continue;
      pieces.push(this.extend(this.open, chunk.slice(start, at + 1)));
      this.open = undefined;
    }
    if (this.open) this.extend(this.open, chunk.slice(start));
    return pieces;
  }

  end(): void {
    if (!this.open && !this.inList) return;
    throw malformedJson(this.name, this.open?.line ?? this.line, "a bracket is never closed");
  }

  private startsPiece(char: string): boolean {
    if (char === "{" || (this.inList && (char === '"' || char === "["))) return true;
    if (char === (this.inList ? "]" : "[")) this.inList = !this.inList;
    else if (char !== "," && char.trim() !== "") {
      throw malformedJson(this.name, this.line, `a record starts with {, not ${char}`);
    }
    return false;
  }

  private endsPiece(char: string, piece: JsonPiece): boolean {
    if (this.isEscaped) this.isEscaped = false;
    else if (char === '"') this.inString = !this.inString;
    else if (this.inString) this.isEscaped = char === "\\";
    else if (char === "}" || char === "]") this.depth--;
    else if (char === "{" || char === "[") {
      if (this.depth === 1 && char === "[") piece.listLines.push([]);
      if (this.depth === 2 && char === "{") piece.listLines.at(-1)?.push(this.line);
      this.depth++;
    }
    return this.depth === 0 && !this.inString;
  }

  private extend(piece: JsonPiece, text: string): JsonPiece {
    piece.source += text;
    if (piece.isItem) checkRecordLength(piece.source.length, this.name, piece.line);
    else if (piece.source.length > limits.fileBytes) {
      const what = `${this.name}, line ${piece.line}: the object is larger than`;
      throw overLimit(what, megabytes(limits.fileBytes), "Save its records as JSON Lines.");
    }
    return piece;
  }
}
