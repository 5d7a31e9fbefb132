package io.saring.transforms.table;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.check.FolderNames;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.schemas.type.TypeParser;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Shape;
import io.saring.transforms.parquet.ParquetDecoder;
import io.saring.transforms.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads curated files as blocks of all the table's columns. Threads may share an instance. */
public final class CuratedFiles {
  private final Store store;
  private final List<Field> fields;
  private final List<String> levels;

  public CuratedFiles(Store store, Shape shape) {
    this.store = store;
    fields =
        shape.columns().stream()
            .map(c -> new Field(c.name(), TypeParser.parse(c.type()), c.nullable(), ""))
            .toList();
    levels = shape.partition().stream().map(Shape.Level::name).toList();
  }

  /** The columns of each block, with those that live only in folder names. */
  public List<Field> fields() {
    return fields;
  }

  public Blocks open(DataFile file) throws IOException {
    return open(file, file.key());
  }

  /** Opens a file that lies under another key than its own, such as in staging. */
  public Blocks open(DataFile file, String key) throws IOException {
    ParquetDecoder decoder = ParquetDecoder.open(store, key);
    try {
      if (decoder.rows() != file.rows()) {
        throw mismatch(key, "it has " + decoder.rows() + " rows instead of " + file.rows());
      }
      List<String> stored = decoder.fields().stream().map(Field::name).toList();
      IntStream.Builder selected = IntStream.builder();
      Map<Integer, Vector> constants = new TreeMap<>();
      for (int i = 0; i < fields.size(); i++) {
        Field field = fields.get(i);
        int column = stored.indexOf(field.name());
        if (levels.contains(field.name())) {
          constants.put(i, fromFolder(field, file));
        } else if (column >= 0 && isSameType(decoder.fields().get(column).type(), field.type())) {
          selected.add(column);
        } else {
          throw mismatch(key, "it has no column " + field.name() + " of type " + field.type());
        }
      }
      decoder.select(selected.build().toArray());
      return new Blocks(decoder, constants);
    } catch (IOException | RuntimeException e) {
      decoder.close();
      throw e;
    }
  }

  /** The ledger's spelling of a type does not say which members of a struct are required. */
  private static boolean isSameType(Type stored, Type wanted) {
    return stored.toString().equals(wanted.toString());
  }

  private Vector fromFolder(Field field, DataFile file) throws IOException {
    for (String folder : file.partition().split("/", -1)) {
      if (folder.startsWith(field.name() + "=")) {
        String text = FolderNames.valueIn(folder);
        VectorBuilder value = VectorBuilder.of(field.type(), 1);
        if (text == null) {
          value.addNull();
          return value.build();
        }
        if (TextParser.of(field.type(), Spelling.standard(null)).parse(text, value) == null) {
          return value.build();
        }
      }
    }
    throw mismatch(file.key(), "its folders give no " + field.type() + " for " + field.name());
  }

  private IOException mismatch(String key, String sign) {
    return new IOException(
        store.location(key) + " is not as the ledger says: " + sign + ". Run saring rebuild.");
  }

  /** The rows of one file, in order. */
  public static final class Blocks implements Closeable {
    private final ParquetDecoder decoder;
    private final Map<Integer, Vector> constants;

    private Blocks(ParquetDecoder decoder, Map<Integer, Vector> constants) {
      this.decoder = decoder;
      this.constants = constants;
    }

    /** The next block, or null at the end. It stays valid after later calls. */
    public @Nullable Block next() throws IOException {
      Block stored = decoder.next();
      if (stored == null) {
        return null;
      }
      List<Vector> columns = new ArrayList<>(stored.columns());
      constants.forEach(
          (column, value) -> columns.add(column, DictionaryVector.repeat(value, stored.size())));
      return new Block(stored.size(), columns);
    }

    @Override
    public void close() throws IOException {
      decoder.close();
    }
  }
}
