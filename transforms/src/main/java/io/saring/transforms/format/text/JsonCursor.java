package io.saring.transforms.format.text;

import io.saring.schemas.block.Words;
import io.saring.transforms.format.Limits;
import io.saring.transforms.format.UnreadableException;

/** Walks through JSON of any size with {@link JsonTokens}, reading on demand and counting lines. */
final class JsonCursor {
  /** What {@link #peek} gives at the end of the text. */
  static final int END = Integer.MIN_VALUE;

  private static final JsonTokens TOKENS = JsonTokens.ACROSS_LINES;
  private static final long BELOW_LINE_ENDS = Words.repeat('\r' + 1);
  private static final int DROPPED_AT_ONCE = 1 << 20;

  /** A token that fails further than this from the end of what was read was not cut by it. */
  private static final int LOOKAHEAD = 8;

  /** Reads from a position, and returns the position that it reaches or its bitwise complement. */
  interface Step {
    int from(byte[] text, int at) throws MalformedJson;
  }

  long line = 1;

  private final TextWindow window;
  private final Unescaper unescaper = new Unescaper();
  private long bytesOnLine;
  private byte previous;
  private int kept;

  JsonCursor(TextWindow window) {
    this.window = window;
  }

  /** Lets the cursor drop what it passes, from so many bytes ahead on. */
  void keepNext(int bytes) {
    kept = window.position + bytes;
  }

  /** Moves past spaces, and gives the next byte. */
  int peek() throws UnreadableException {
    do {
      moveTo(TOKENS.spaces(window.bytes, window.position));
    } while (refill());
    return window.position == window.limit ? END : window.bytes[window.position];
  }

  /** Runs a step at the position without moving, again with more text while the text cuts it. */
  int attempt(Step step) throws MalformedJson, UnreadableException {
    while (true) {
      int reached;
      try {
        reached = step.from(window.bytes, window.position);
      } catch (MalformedJson e) {
        if (e.position() + LOOKAHEAD < window.limit || !readAsMuchAgain()) {
          throw e;
        }
        continue;
      }
      if (Math.max(reached, ~reached) < window.limit || !readAsMuchAgain()) {
        return reached;
      }
    }
  }

  /** From an opening bracket or the end of an item, moves to the next item or out of the value. */
  boolean nextItem(boolean isFirst, char close) throws MalformedJson, UnreadableException {
    peek();
    int reached = attempt((text, at) -> TOKENS.nextItem(text, at, isFirst, close));
    moveTo(Math.max(reached, ~reached));
    return reached >= 0;
  }

  /** Moves from a key to its value, and gives the key. */
  String key() throws MalformedJson, UnreadableException {
    int value = attempt((text, at) -> TOKENS.afterKey(text, JsonTokens.key(text, at)));
    String key = unescaper.string(window.bytes, JsonTokens.key(window.bytes, window.position));
    moveTo(value);
    return key;
  }

  /** Checks the next value and moves past it, a token at a time. */
  void skipValue(int depth) throws MalformedJson, UnreadableException {
    int first = peek();
    if (first == '"') {
      skipString();
    } else if (first == '{' || first == '[') {
      JsonTokens.checkDepth(depth, window.position);
      char close = first == '{' ? '}' : ']';
      for (boolean more = nextItem(true, close); more; more = nextItem(false, close)) {
        if (first == '{') {
          key();
        }
        skipValue(depth + 1);
      }
    } else {
      moveTo(attempt((text, at) -> JsonTokens.after(TOKENS.value(text, at, depth))));
    }
  }

  void moveTo(int target) {
    byte[] text = window.bytes;
    for (int at = window.position; at < target; ) {
      int plain = Words.first(Words.below(Words.get(text, at), BELOW_LINE_ENDS));
      int length = Math.max(1, Math.min(plain, target - at));
      bytesOnLine += length;
      if (TextWindow.isLineEnd(text[at])) {
        line += text[at] == '\n' && previous == '\r' ? 0 : 1;
        bytesOnLine = 0;
      }
      previous = text[at];
      at += length;
    }
    window.position = target;
  }

  /** The position, for a message. */
  String place() {
    return "line " + line + ", byte " + (bytesOnLine + 1);
  }

  private void skipString() throws MalformedJson, UnreadableException {
    moveTo(window.position + 1);
    while (true) {
      do {
        moveTo(JsonTokens.plainLetters(window.bytes, window.position));
      } while (refill());
      if (window.bytes[window.position] == '"') {
        moveTo(window.position + 1);
        return;
      }
      moveTo(JsonTokens.escape(window.bytes, window.position));
    }
  }

  /** Drops what need not be kept, and tells whether it also had to read more. */
  private boolean refill() throws UnreadableException {
    int ahead = window.limit - window.position;
    if (window.position - kept > Math.max(DROPPED_AT_ONCE, ahead)) {
      window.dropFrom(kept);
    }
    return ahead < LOOKAHEAD && window.readMore();
  }

  /** Doubling keeps the time linear, although each attempt starts over. */
  private boolean readAsMuchAgain() throws MalformedJson, UnreadableException {
    int ahead = window.limit - window.position;
    int most = Limits.RECORD_BYTES + LOOKAHEAD;
    if (ahead > most) {
      throw new MalformedJson(
          "a key, a number or a run of spaces is longer than the limit of 16 MiB", window.position);
    }
    boolean more = window.readMore();
    while (more && window.limit - window.position <= Math.min(2 * ahead, most)) {
      more = window.readMore();
    }
    return window.limit - window.position > ahead;
  }
}
