package io.saring.transforms.format;

import io.saring.schemas.contract.Contract;
import java.util.ArrayList;
import java.util.List;

/** Opens and divides deliveries of any format. It reuses memory, so it serves one thread. */
public final class Readers {
  private final Contract contract;
  private final ReadOptions options;
  private final TextWindow window = new TextWindow();
  private final InputFields fields;

  public Readers(Contract contract, ReadOptions options) {
    this.contract = contract;
    this.options = options;
    fields = new InputFields(contract.columns());
  }

  /** A reader, which must be closed before the next is opened. */
  public RecordReader open(RawObject raw, Span span) throws UnreadableException {
    Format format = formatOf(raw);
    return new TextReader(
        contract, options, fields, scanner(raw, format, span), span.end(), format == Format.CSV);
  }

  /** Cuts a span at record boundaries into even parts of at most about the given size. */
  public List<Span> split(RawObject raw, Span span, long targetBytes) {
    long end = Math.min(span.end(), raw.size());
    // Rounded, so that a span that was cut to size is not cut again.
    long parts = Math.round((double) (end - span.start()) / targetBytes + 0.4);
    List<Span> spans = new ArrayList<>();
    Span rest = span;
    try {
      if (parts > 1 && TextInput.isSeekable(raw, options)) {
        RecordScanner scanner = scanner(raw, formatOf(raw), span);
        for (;
            parts > 1 && scanner.skipTo(rest.start() + Math.max(1, (end - rest.start()) / parts));
            parts--) {
          spans.add(new Span(rest.start(), window.offset(), rest.firstLine()));
          rest = new Span(window.offset(), span.end(), scanner.line());
        }
      }
    } catch (UnreadableException e) {
      // Whoever reads the rest meets the same fault, and reports it.
    } finally {
      window.close();
    }
    spans.add(rest);
    return spans;
  }

  private Format formatOf(RawObject raw) throws UnreadableException {
    return options.format() != null
        ? options.format()
        : Format.ofFile(raw.name())
            .orElseThrow(
                () ->
                    new UnreadableException(
                        "its name does not give its format. Set source.format."));
  }

  private RecordScanner scanner(RawObject raw, Format format, Span span)
      throws UnreadableException {
    try {
      if (format == Format.JSONL) {
        window.open(TextInput.open(raw, options, span.start()), span, raw.size());
        return new JsonScanner(window, span.firstLine(), fields);
      }
      window.open(TextInput.open(raw, options, 0), Span.WHOLE, raw.size());
      CsvLayout layout = new CsvHeaderFinder(window, fields, options, raw.name()).find();
      Span rows =
          span.start() > 0
              ? span
              : new Span(layout.rows().start(), span.end(), layout.rows().firstLine());
      window.open(TextInput.open(raw, options, rows.start()), rows, raw.size());
      return new CsvRows(window, rows.firstLine(), layout, options.ragged());
    } catch (UnreadableException | RuntimeException e) {
      window.close();
      throw e;
    }
  }
}
