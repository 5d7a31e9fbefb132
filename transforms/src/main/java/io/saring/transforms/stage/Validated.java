package io.saring.transforms.stage;

import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/** The outputs of {@link Validate}. */
public record Validated(PCollection<StagedFile> valid, PCollection<StagedFile> quarantined)
    implements POutput {
  static final TupleTag<StagedFile> VALID = new TupleTag<>("valid");
  static final TupleTag<StagedFile> QUARANTINED = new TupleTag<>("quarantined");

  public PCollectionList<StagedFile> all() {
    return PCollectionList.of(List.of(valid, quarantined));
  }

  @Override
  public Pipeline getPipeline() {
    return valid.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return Map.of(VALID, valid, QUARANTINED, quarantined);
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
}
