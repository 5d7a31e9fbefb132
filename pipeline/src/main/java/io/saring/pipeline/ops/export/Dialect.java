package io.saring.pipeline.ops.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.Words;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Storage;
import io.saring.schemas.type.Type;

/** How CSV and JSON differ in writing a value. */
enum Dialect {
  CSV {
    @Override
    void putNull(TextBuffer out) {}

    @Override
    void putText(byte[] text, int from, int to, TextBuffer out) {
      boolean formula = from < to && Formulas.wouldRun(text, from, to);
      if (from < to && !formula && !holds(text, from, to, ',', ';')) {
        out.put(text, from, to);
        return;
      }
      out.put('"');
      if (formula) {
        out.put('\'');
      }
      int start = from;
      for (int i = from; i < to; i++) {
        if (text[i] == '"') {
          // The next piece starts with the same quote, which doubles it.
          out.put(text, start, i + 1);
          start = i;
        }
      }
      out.put(text, start, to);
      out.put('"');
    }

    @Override
    void putOther(Type type, Vector vector, int row, TextBuffer out) {
      String text = requireNonNull(ValueText.of(type, vector, row));
      if (type.storage() == Storage.DOUBLE || type.storage() == Storage.WIDE) {
        out.put(text);
      } else {
        putText(text, out);
      }
    }
  },

  JSON {
    @Override
    void putNull(TextBuffer out) {
      out.put(NULL, 0, NULL.length);
    }

    @Override
    void putText(byte[] text, int from, int to, TextBuffer out) {
      out.put('"');
      if (holds(text, from, to, '\\', '\\')) {
        byte[] escaped =
            JsonStringEncoder.getInstance().quoteAsUTF8(new String(text, from, to - from, UTF_8));
        out.put(escaped, 0, escaped.length);
      } else {
        out.put(text, from, to);
      }
      out.put('"');
    }

    @Override
    void putOther(Type type, Vector vector, int row, TextBuffer out) {
      // A json value keeps its layout, in which a line break can only stand between tokens.
      out.put(ValueText.json(type, vector, row).replace('\n', ' ').replace('\r', ' '));
    }
  };

  private static final byte[] NULL = "null".getBytes(UTF_8);

  abstract void putNull(TextBuffer out);

  abstract void putText(byte[] text, int from, int to, TextBuffer out);

  /** A value that is not null, of a type that has no faster way. */
  abstract void putOther(Type type, Vector vector, int row, TextBuffer out);

  final void putText(String text, TextBuffer out) {
    byte[] bytes = text.getBytes(UTF_8);
    putText(bytes, 0, bytes.length, out);
  }

  /** Whether the text has a quote, a control character or one of two more. */
  private static boolean holds(byte[] text, int from, int to, char one, char other) {
    for (int at = from; at < to; at += Long.BYTES) {
      int length = Math.min(Long.BYTES, to - at);
      long word = Words.prefix(text, at, length);
      long marks =
          Words.below(word, Words.repeat(' '))
              | Words.equal(word, Words.repeat('"'))
              | Words.equal(word, Words.repeat(one))
              | Words.equal(word, Words.repeat(other));
      if (Words.first(marks) < length) {
        return true;
      }
    }
    return false;
  }
}
