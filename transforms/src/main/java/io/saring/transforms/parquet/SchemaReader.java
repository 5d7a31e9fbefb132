package io.saring.transforms.parquet;

import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.parquet.Node.Levels;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;

/** Turns a footer's flat list of elements into fields, by the format's rules for old writers. */
final class SchemaReader {
  private static final int MAX_DEPTH = 100;

  private final Meanings meanings;
  private int leaves;

  private record Tree(SchemaElement element, List<Tree> children) {
    String name() {
      return element.getName();
    }

    boolean isRepeated() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
      return element.getConverted_type() == ConvertedType.LIST
          || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    boolean isMap() {
      return element.getConverted_type() == ConvertedType.MAP
          || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
          || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }
  }

  private SchemaReader(Meanings meanings) {
    this.meanings = meanings;
  }

  /** The file's columns. */
  static List<Node> read(FileMetaData footer, Meanings meanings) throws BadParquetException {
    Iterator<SchemaElement> elements = footer.getSchema().iterator();
    Tree root = tree(elements, 0);
    if (elements.hasNext()) {
      throw BadParquetException.damaged("its schema has fields that belong nowhere");
    }
    return new SchemaReader(meanings).members(root, Levels.TOP);
  }

  private static Tree tree(Iterator<SchemaElement> elements, int depth) throws BadParquetException {
    if (!elements.hasNext()) {
      throw BadParquetException.damaged("its schema ends early");
    }
    if (depth > MAX_DEPTH) {
      throw new BadParquetException(
          "the Parquet schema is nested deeper than the limit of 100 levels.");
    }
    SchemaElement element = elements.next();
    List<Tree> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(tree(elements, depth + 1));
    }
    return new Tree(element, children);
  }

  private List<Node> members(Tree group, Levels levels) throws BadParquetException {
    List<Node> members = new ArrayList<>();
    for (Tree child : group.children()) {
      members.add(field(child, levels));
    }
    return members;
  }

  private Node field(Tree tree, Levels parent) throws BadParquetException {
    if (tree.isRepeated()) {
      return list(tree.name(), false, parent, value(tree, false, parent.repeated()));
    }
    boolean nullable = tree.element().getRepetition_type() == FieldRepetitionType.OPTIONAL;
    return value(tree, nullable, nullable ? parent.optional() : parent);
  }

  /** A node whose own repetition is already counted in the levels. */
  private Node value(Tree tree, boolean nullable, Levels levels) throws BadParquetException {
    String name = tree.name();
    if (tree.children().isEmpty()) {
      Meaning meaning = meanings.of(tree.element());
      Field field = new Field(name, meaning.type(), nullable, "");
      return new Node.Leaf(field, levels, leaves++, tree.element(), meaning);
    }
    Tree inner = tree.children().get(0);
    if (tree.children().size() == 1 && inner.isRepeated() && (tree.isList() || tree.isMap())) {
      Node element =
          wrapsElement(inner, name)
              ? field(inner.children().get(0), levels.repeated())
              : value(inner, false, levels.repeated());
      if (tree.isMap() && inner.children().size() == 2) {
        Type map = Type.map(element.field().type().fields().get(1).type());
        return new Node.Repeated(new Field(name, map, nullable, ""), levels, element);
      }
      return list(name, nullable, levels, element);
    }
    List<Node> members = members(tree, levels);
    Type struct = Type.struct(members.stream().map(Node::field).toList());
    return new Node.Struct(new Field(name, struct, nullable, ""), levels, members);
  }

  /** Whether a list has three levels. With two, the repeated field is itself the element. */
  private static boolean wrapsElement(Tree repeated, String listName) {
    return repeated.children().size() == 1
        && !repeated.children().get(0).isRepeated()
        && !repeated.name().equals("array")
        && !repeated.name().equals(listName + "_tuple");
  }

  private static Node list(String name, boolean nullable, Levels levels, Node element) {
    Field field = new Field(name, Type.list(element.field().type()), nullable, "");
    return new Node.Repeated(field, levels, element);
  }
}
