package io.saring.transforms.parquet;

import io.saring.schemas.type.Field;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** A field of a file, tied to the leaves that store it. */
sealed interface Node {
  Field field();

  Levels levels();

  /** The leaves at or below this node, in the order of the file. */
  List<Leaf> leaves();

  /**
   * Which entries of a leaf make the rows of a node's vector.
   *
   * @param repetition an entry at or below this level starts a row, if it is defined enough
   * @param existence the definition level from which the lists above have an element
   * @param definition the definition level from which the row is not null
   */
  record Levels(int repetition, int existence, int definition) {
    static final Levels TOP = new Levels(0, 0, 0);

    Levels optional() {
      return new Levels(repetition, existence, definition + 1);
    }

    Levels repeated() {
      return new Levels(repetition + 1, definition + 1, definition + 1);
    }
  }

  /** A column of values. Its index is that of its chunk in each row group. */
  record Leaf(Field field, Levels levels, int index, SchemaElement element, Meaning meaning)
      implements Node {
    private static final int INT96_BYTES = 12;

    @Override
    public List<Leaf> leaves() {
      return List.of(this);
    }

    /** The type as which the library decodes it. Floating-point numbers are read as their bits. */
    PrimitiveType storedType() {
      PrimitiveTypeName name =
          switch (element.getType()) {
            case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
            case INT32, FLOAT -> PrimitiveTypeName.INT32;
            case INT64, DOUBLE -> PrimitiveTypeName.INT64;
            case BYTE_ARRAY -> PrimitiveTypeName.BINARY;
            case INT96, FIXED_LEN_BYTE_ARRAY -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
          };
      return new PrimitiveType(Repetition.REQUIRED, name, fixedLength(), field.name());
    }

    ValueReader newReader(Allowance allowance) {
      PrimitiveTypeName name = storedType().getPrimitiveTypeName();
      return switch (name) {
        case BINARY -> new BinaryReader(BinaryReader.VARYING, meaning, allowance);
        case FIXED_LEN_BYTE_ARRAY -> new BinaryReader(fixedLength(), meaning, allowance);
        default -> new NumberReader(name, meaning, allowance);
      };
    }

    private int fixedLength() {
      return element.getType() == Type.INT96 ? INT96_BYTES : element.getType_length();
    }
  }

  record Struct(Field field, Levels levels, List<Node> members) implements Node {
    @Override
    public List<Leaf> leaves() {
      return members.stream().flatMap(member -> member.leaves().stream()).toList();
    }
  }

  /** A list, or a map whose element is a struct of a key and a value. */
  record Repeated(Field field, Levels levels, Node element) implements Node {
    @Override
    public List<Leaf> leaves() {
      return element.leaves();
    }
  }
}
