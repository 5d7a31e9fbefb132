package io.saring.transforms.format.text;

import io.saring.schemas.block.Interner;
import io.saring.schemas.block.ListBuilder;
import io.saring.schemas.block.StructBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a map from a JSON object. Its keys are data: they stay as written, and may not repeat. */
final class MapDecoder extends NestedDecoder {
  private static final int REMEMBERED_KEY_BYTES = 1 << 20;

  private final ValueDecoder values;
  private final int weight;
  private Interner keys = new Interner();
  private long keyBytes;

  /** For each key, the number of the last map that had it. */
  private long[] lastMap = new long[64];

  private long map;

  MapDecoder(Type type, String path, Nesting nesting, boolean isCsv) {
    super(type, nesting, isCsv);
    values = nesting.part(type.mapValue(), path + ".*");
    weight = weight(type.mapValue());
  }

  @Override
  @Nullable Misfit addParts(byte[] text, int brace, VectorBuilder out) throws MalformedJson {
    startMap();
    StructBuilder entries = (StructBuilder) ((ListBuilder) out).elements();
    int at = TOKENS.nextItem(text, brace, true, '}');
    while (at >= 0) {
      count(weight, at);
      long key = JsonTokens.key(text, at);
      String problem = addKey(text, key, entries.member(0));
      if (problem != null) {
        return new Misfit("", "the key " + misfit(text, key, problem).problem());
      }
      long value = TOKENS.value(text, TOKENS.afterKey(text, key), 0);
      Misfit misfit = values.add(text, value, entries.member(1));
      if (misfit != null) {
        return misfit.within("[" + ValueText.quote(unescaper.string(text, key)) + "]");
      }
      entries.endStruct();
      at = TOKENS.nextItem(text, JsonTokens.after(value), false, '}');
    }
    ((ListBuilder) out).endList();
    return null;
  }

  private void startMap() {
    map++;
    if (keyBytes > REMEMBERED_KEY_BYTES) {
      keys = new Interner();
      keyBytes = 0;
    }
  }

  private @Nullable String addKey(byte[] text, long key, VectorBuilder out) {
    unescaper.read(text, key);
    if (unescaper.broken) {
      return HALF_A_PAIR;
    }
    int known = keys.size();
    int id = keys.intern(unescaper.bytes, unescaper.from, unescaper.to);
    keyBytes += id == known ? unescaper.to - unescaper.from : 0;
    if (id == lastMap.length) {
      lastMap = Arrays.copyOf(lastMap, 2 * id);
    }
    if (lastMap[id] == map) {
      return "comes twice";
    }
    lastMap[id] = map;
    return FlatDecoder.STRINGS.parse(unescaper.bytes, unescaper.from, unescaper.to, out);
  }
}
