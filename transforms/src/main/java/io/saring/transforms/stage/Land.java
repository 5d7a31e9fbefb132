package io.saring.transforms.stage;

import io.saring.transforms.source.Fetch;
import io.saring.transforms.store.Staging;
import java.io.IOException;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/**
 * Copies each file verbatim into staging with its checksum, leaves a {@link Landing}, and emits a
 * new delivery as one slice. A retry copies again and overwrites both.
 */
public final class Land extends PTransform<PCollection<Fetch>, PCollection<Slice>> {
  private final Staging staging;

  public Land(Staging staging) {
    this.staging = staging;
  }

  @Override
  public PCollection<Slice> expand(PCollection<Fetch> fetches) {
    return fetches
        .apply("Copy", ParDo.of(new LandFn(staging)))
        .setCoder(SerializableCoder.of(Slice.class));
  }

  static final class LandFn extends DoFn<Fetch, Slice> {
    private final Staging staging;

    LandFn(Staging staging) {
      this.staging = staging;
    }

    @ProcessElement
    public void process(@Element Fetch fetch, OutputReceiver<Slice> slices) throws IOException {
      Landing landing = new Copier(staging, fetch).land();
      landing.writeTo(staging);
      LocalGauge.of(staging).addWork(fetch.file().size() * (landing.delivery() == null ? 2 : 1));
      if (landing.delivery() != null) {
        slices.output(Slice.whole(landing.delivery(), landing.bytesIn(staging)));
      }
    }
  }
}
